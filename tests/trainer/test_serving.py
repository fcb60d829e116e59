"""Asking a model, and which one answers."""

import io
import random
import re
import socket
import zipfile

import pytest
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import override_settings

from jobs.actions import cancel
from teachset.model import load
from teachset.sample.roman import to_roman
from tests.services import sqlite_only
from tests.team import Api, browser_of
from tests.trainer.conftest import ROWS
from trainer import concluding, files
from trainer.engine.errors import EngineError
from trainer.insight.records import answers_of
from trainer.queries import served_run

UNSEEN = sorted(set(map(str, range(1000, 1100))) - {row["input"] for row in ROWS})


def outputs(reply):
    return [prediction["output"] for prediction in reply["predictions"]]


def test_a_better_model_is_promoted_a_worse_one_is_not_and_rollback_is_one_click(models, predictor):
    assert "no model yet" in models.ask("1193", expect=409)["error"]["message"]
    models.weak()
    owner = browser_of(models.team.owner)
    assert (models.ask("1193")["run"], models.ask("1193")["beats_baseline"]) == (1, False)
    assert "does not beat the baseline" in owner.get("/d/roman/models/").text

    assert "for run 1, on the same 40 validation examples" in models.good().verdict
    reply = models.ask("1193", "", "2021", "1193", n_best=2)
    assert (reply["run"], reply["beats_baseline"]) == (2, True)
    assert outputs(reply)[::2] == ["MCXCIII", "MMXXI"]
    assert reply["predictions"][0] == reply["predictions"][3]
    assert reply["predictions"][0]["others"][0]["output"] != "MCXCIII"

    assert models.weak().verdict.startswith("Not served, as it is worse")
    assert models.ask("1193")["run"] == 2
    models.call("POST", "runs/3/serve", expect=409)

    assert "Roll back to run 1" in owner.get("/d/roman/models/").text
    for _ in range(2):  # a double click
        owner.post("/d/roman/runs/1/serve/")
    assert models.ask("1193")["run"] == 1
    forced = models.call("POST", "runs/3/serve", {"force": True})
    assert (forced["served"], forced["previous"]) == (3, 1)
    assert models.call("GET", "models")["results"] == [forced]


@sqlite_only
def test_the_served_model_answers_the_validation_examples_that_came_after_it(models):
    models.good()
    models.team.load(*[(text, to_roman(int(text)), "validation") for text in UNSEEN[:30]])
    verdict = models.weak().verdict
    served = re.search(r"against (.*)% for run 1, on the same 70 validation", verdict)[1]
    assert float(served) > 80
    assert served_run(models.dataset).number == 1


@sqlite_only
def test_a_run_cancelled_as_it_is_published_leaves_no_files(models, monkeypatch):
    monkeypatch.setattr(concluding, "compare_with_served", lambda run, lease: cancel(run.job))
    assert models.weak().job.state == "cancelled"
    assert default_storage.listdir("models") == default_storage.listdir("records") == ([], [])


@sqlite_only
def test_a_model_on_trial_takes_its_share_and_shows_where_it_disagrees(models, predictor):
    models.weak()
    models.call("PATCH", "serving", {"trial_percent": 30, "logs_requests": True})
    assert models.good().verdict.startswith("Put on trial")
    random.seed(0)
    tried = [text for text in UNSEEN[:40] if models.ask(text)["run"] == 2]
    assert 5 <= len(tried) <= 20
    trial = models.call("GET", "runs/2/trial")
    assert trial["requests"] == trial["disagreements"] == len(tried)
    assert min(trial["median_ms"], trial["served_median_ms"]) > 0
    assert f">{tried[0]}<" in browser_of(models.team.reviewer).get("/d/roman/models/").text

    models.call("PATCH", "serving", {"trial_percent": 100})
    models.call("DELETE", "runs/2/trial", expect=204)
    assert models.ask("1193")["run"] == 1
    assert models.call("POST", "runs/2/serve")["served"] == models.ask("1193")["run"] == 2


@sqlite_only
def test_a_broken_model_on_trial_fails_no_request(models, predictor):
    models.weak()
    models.call("PATCH", "serving", {"trial_percent": 100})
    with override_settings(PREDICTOR_URL=""):  # so that it is not loaded before it breaks
        files.delete_folder(models.good().model)
    assert models.ask("1193")["run"] == 1
    assert models.call("GET", "runs/2/trial")["failures"] == 1


@sqlite_only
def test_contributors_ask_only_once_the_owner_lets_them(models, predictor):
    models.good()
    api, browser = Api(models.team.contributor), browser_of(models.team.contributor)
    api("POST", "datasets/roman/predict", {"inputs": ["1193"]}, expect=403)
    assert "/playground/" not in browser.get("/d/roman/propose/").text
    models.call("PATCH", "serving", {"open_to_contributors": True})
    assert "/playground/" in browser.get("/d/roman/propose/").text
    assert "MCXCIII" in browser.post("/d/roman/playground/", {"input": "1193"}).text
    assert "<b>x" not in browser.post("/d/roman/playground/", {"input": "<b>x"}).text


@sqlite_only
def test_a_request_that_cannot_be_answered_is_told_why(models):
    models.weak()
    for body, cause in [
        ({"inputs": []}, "from 1 to 10,000"),
        ({"inputs": ["1"] * 10_001}, "from 1 to 10,000"),
        ({"inputs": "1193"}, "Expected a list"),
        ({"inputs": ["1"], "n_best": 21}, "from 1 to 20"),
        ({"inputs": ["1", "x" * 2_000_000]}, "Input 2 is longer"),
    ]:
        assert cause in models.call("POST", "predict", body, expect=400)["error"]["message"]
    assert "--reverse" in models.ask("I", reverse=True, expect=409)["error"]["message"]
    assert "No predictor" in models.ask("1", expect=503)["error"]["message"]
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with override_settings(PREDICTOR_URL=f"http://127.0.0.1:{deaf.getsockname()[1]}"):
            assert "did not answer" in models.ask("1", expect=503)["error"]["message"]


@sqlite_only
def test_a_downloaded_model_works_without_the_site(models, tmp_path):
    models.good()
    packed = models.owner.client.get("/api/v1/datasets/roman/runs/1/model").getvalue()
    (tmp_path / "model.zip").write_bytes(packed)
    zipfile.ZipFile(io.BytesIO(packed)).extractall(tmp_path / "unpacked")
    for name in ("model.zip", "unpacked"):
        assert load(str(tmp_path / name)).predict(["1193"])[0][0].text == "MCXCIII"
    (tmp_path / "cut.zip").write_bytes(packed[:1000])
    with pytest.raises(EngineError, match="Download it again"):
        load(tmp_path / "cut.zip")


@sqlite_only
def test_models_in_a_storage_without_paths_are_served_from_a_bounded_cache(
    models, predictor, tmp_path
):
    remote = {"default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}
    cache = tmp_path / "cache"
    with override_settings(STORAGES=settings.STORAGES | remote, MODEL_CACHE=cache, MODELS_LOADED=1):
        run = models.good()
        assert outputs(models.ask("1193")) == ["MCXCIII"]
        assert not (settings.MEDIA_ROOT / run.model).exists()
        for name in ("a", "b"):
            default_storage.save(f"models/{name}/inner/file", ContentFile(b"weights"))
            assert (files.local_folder(f"models/{name}") / "inner/file").read_bytes() == b"weights"
        assert sorted(path.name for path in cache.iterdir()) == ["models-a", "models-b"]


@sqlite_only
def test_a_reverse_model_is_served_and_judged_apart_from_the_other(models, predictor):
    asked = ROWS[500]
    models.team.load(("the same", asked["output"], "train"))
    run = models.train(reverse=True)
    assert models.ask(asked["output"], reverse=True)["run"] == 1
    models.ask(asked["input"], expect=409)
    [answer] = [each for each in answers_of(run) if each.input == asked["output"]]
    assert set(answer.accepted) == {asked["input"], "the same"}
    models.call("POST", "runs/1/attention", {"input": ROWS[501]["output"]}, expect=400)
