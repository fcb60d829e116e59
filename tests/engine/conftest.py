import string

import pytest
import torch


@pytest.fixture(scope="package", autouse=True)
def _ordinary_floats_afterwards():
    """A run sets its process up for itself, and some of these run in pytest's."""
    yield
    torch.set_flush_denormal(False)


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    """An untrained T5 in a folder. Its tokenizer loses what the real one does, and more."""
    from transformers import T5Config, T5ForConditionalGeneration, T5Tokenizer

    letters = string.ascii_letters + string.digits + ".,:$_"
    pieces = ["▁", *letters, *(f"▁{letter}" for letter in letters), "▁the", "▁story"]
    pieces += [f"▁rare{number}" for number in range(40)]
    vocabulary = [("<pad>", 0.0), ("</s>", 0.0), ("<unk>", 0.0), *((p, -3.0) for p in pieces)]
    folder = tmp_path_factory.mktemp("tiny-t5")
    T5Tokenizer(vocab=vocabulary, extra_ids=0).save_pretrained(folder)
    torch.manual_seed(0)
    config = T5Config(
        vocab_size=len(vocabulary),
        d_model=32,
        d_kv=8,
        d_ff=64,
        num_layers=2,
        num_heads=4,
        decoder_start_token_id=0,
    )
    T5ForConditionalGeneration(config).save_pretrained(folder)
    return folder
