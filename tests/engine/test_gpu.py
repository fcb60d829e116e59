import pytest
import torch

from tests.engine.runs import nonsense, numerals, rows_of, train
from trainer.engine import protocol
from trainer.engine.batches import Batcher
from trainer.engine.errors import EngineError
from trainer.engine.models import load

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@needs_gpu
def test_a_model_trained_on_the_gpu_answers_on_the_cpu(tmp_path):
    outcome = train(tmp_path, rows_of(numerals(1000), 10, 100), device="auto", effort="standard")
    assert outcome.result["device"] == "cuda"
    assert outcome.result["test"]["accuracy"] >= 0.98
    assert load(tmp_path / protocol.MODEL).predict(["1193"])[0][0].text == "MCXCIII"


@needs_gpu
def test_a_pretrained_model_is_fine_tuned_on_the_gpu(tmp_path, tiny_t5):
    rows = rows_of([(word, "the story") for word in nonsense(60)], 10, 10)
    settings = {"kind": "rewrites", "pretrained": str(tiny_t5), "effort": "standard"}
    curve = train(tmp_path, rows, device="cuda", **settings).of_kind("curve")
    assert curve[-1]["validation_loss"] < curve[0]["validation_loss"]


@needs_gpu
def test_batches_shrink_when_the_gpu_is_really_full():
    third = torch.cuda.mem_get_info()[0] // 3

    def work(batch):
        torch.empty(len(batch) * third, dtype=torch.uint8, device="cuda")
        return [len(batch)] * len(batch)

    assert Batcher(8).map(work, "abcdefgh", len) == [2] * 8


def test_asking_for_a_gpu_where_there_is_none_is_a_clear_failure(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(EngineError, match="asks for a GPU"):
        train(tmp_path, rows_of(numerals(20)), device="cuda")
