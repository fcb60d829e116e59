"""Whole runs of the pretrained path, on tiny models made here."""

import shutil

import numpy as np
import pytest
import torch
from transformers import AutoTokenizer, BartConfig, BartForConditionalGeneration

from tests.engine.runs import nonsense, rows_of, train
from trainer.engine import protocol
from trainer.engine.errors import EngineError
from trainer.engine.models import load
from trainer.engine.pretrained import recipe

MATHS = "$a_{i}<9$\n\\x"


@pytest.fixture(scope="module")
def rows():
    rows = rows_of([(f"the story {word}", MATHS) for word in nonsense(70)], 10, 10)
    rows[30]["output"] = MATHS[:-4]
    rows[31]["input"] = "story " * 2000
    return rows


@pytest.fixture(scope="module")
def tuned(tmp_path_factory, tiny_t5, rows):
    base = shutil.copytree(tiny_t5, tmp_path_factory.mktemp("base") / "t5")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recipe, "RATE_PER_WEIGHT", 0.15)  # this one has everything still to learn
        settings = {"kind": "rewrites", "pretrained": str(base), "effort": "standard"}
        outcome = train(tmp_path_factory.mktemp("tuned"), rows, **settings)
    shutil.rmtree(base)  # the model's folder has to be enough
    return outcome


@pytest.fixture(scope="module")
def model(tuned):
    return load(tuned.folder / protocol.MODEL)


def test_it_learns_to_write_maths_and_line_breaks_exactly(tuned, model):
    assert tuned.result["test"]["accuracy"] == tuned.result["test"]["rougeL"] == 1
    assert set(tuned.result["test"]["baselines"]) == {"Copy the input", "First sentences"}
    assert model.predict(["the story anew"])[0][0].text == MATHS


def test_a_cut_off_rewrite_is_the_first_suspect(tuned):
    worst = max(tuned.scores.values(), key=lambda score: score["score"])
    assert (worst["id"], worst["suspect"], worst["doubts"]) == (30, True, [[8, 8]])


def test_it_counts_what_was_too_long(tuned):
    assert (tuned.result["too_long"], tuned.result["trained_on"]) == (1, 49)


def test_answers_do_not_depend_on_the_batch_or_on_n_best(model):
    inputs = ["", "😀", "the story " * 40, "the " * 100_000]
    together = model.predict(inputs, n_best=3)
    assert [answers[0].truncated for answers in together] == [False, False, False, True]
    for text, answers in zip(inputs, together, strict=True):
        [[alone]] = model.predict([text])
        assert len(answers) > 1
        assert answers[0].text == alone.text
        assert answers[0].confidence == pytest.approx(alone.confidence, rel=1e-3)


def test_the_reward_for_length_is_no_part_of_the_confidence(model):
    [[best]] = model.predict(["the story abc"])
    assert model.task.beams > 1
    chances = model.explain("the story abc", best.text).probabilities
    assert best.confidence == pytest.approx(np.prod(chances), rel=1e-3)


def test_it_explains_each_symbol(model):
    explanation = model.explain("the story abc", MATHS)
    assert min(explanation.probabilities) > 0.5
    shape = len(explanation.symbols), len(explanation.input_symbols)
    assert np.shape(explanation.attention) == shape


def test_a_pairs_dataset_can_use_another_architecture(tmp_path, tiny_t5):
    tokenizer = AutoTokenizer.from_pretrained(tiny_t5)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 16}
    sides = {f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()}
    config = BartConfig(vocab_size=len(tokenizer), d_model=16, max_position_embeddings=40, **sides)
    BartForConditionalGeneration(config).save_pretrained(tmp_path / "bart")
    tokenizer.save_pretrained(tmp_path / "bart")
    rows = rows_of([(word, word * 3) for word in nonsense(30)] + [("a" * 50, "b")], test=10)
    outcome = train(tmp_path / "run", rows, pretrained=str(tmp_path / "bart"))
    assert (outcome.result["trained_on"], outcome.result["too_long"]) == (20, 1)
    assert "rouge1" not in outcome.result["test"]


def test_a_model_that_is_not_there_is_a_clear_failure(tmp_path, rows):
    with pytest.raises(EngineError, match="could not be fetched"):
        train(tmp_path, rows, kind="rewrites", pretrained=str(tmp_path / "no" / "model"))


def test_pickled_weights_are_refused(tmp_path, tiny_t5, rows):
    folder = shutil.copytree(tiny_t5, tmp_path / "pickled")
    (folder / "model.safetensors").unlink()
    torch.save({}, folder / "pytorch_model.bin")
    with pytest.raises(EngineError, match="safetensors"):
        train(tmp_path / "run", rows, kind="rewrites", pretrained=str(folder))
