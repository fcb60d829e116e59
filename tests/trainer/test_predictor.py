"""The predictor as a process of its own."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests
from django.test import override_settings

from tests.processes import eventually
from tests.services import sqlite_only
from tests.team import browser_of
from trainer.predictor import client
from trainer.serving.actions import serve

pytestmark = sqlite_only


def start_predictor(site):
    site.environment |= {"TEACHSET_PREDICTOR_SECRET": "shared"}
    process = site.spawn("predictor", "--port=0")
    address = eventually(lambda: re.search(r"ready at (\S+)\n", process.log.read_text()))[1]
    return process, address


def test_no_request_fails_while_models_switch_or_the_predictor_dies(models, site):
    runs = [models.weak(), models.good()]
    site.start()
    replies, enough = [], threading.Event()

    def keep_asking():
        while not enough.is_set():
            address = f"{site.address}/api/v1/datasets/roman/predict"
            headers = {"Authorization": models.owner.client.defaults["HTTP_AUTHORIZATION"]}
            replies.append(requests.post(address, json={"inputs": ["1193"]}, headers=headers))

    def answered_by(run):
        seen = len(replies)
        eventually(lambda: any(not r.ok or r.json()["run"] == run.number for r in replies[seen:]))

    family = site.server.children(recursive=True)
    with ThreadPoolExecutor() as pool:
        askers = [pool.submit(keep_asking) for _ in range(3)]
        try:
            for run in runs * 2:
                serve(run)
                answered_by(run)
            [predictor] = [p for p in family if "torch" in Path(f"/proc/{p.pid}/maps").read_text()]
            assert "teachset.predictor" in predictor.cmdline()
            predictor.kill()
            serve(runs[0])
            answered_by(runs[0])
        finally:
            enough.set()
    assert [asker.exception() for asker in askers] == [None] * 3
    assert {reply.status_code for reply in replies} == {200}
    said = {(r.json()["run"], r.json()["predictions"][0]["output"] == "MCXCIII") for r in replies}
    assert said == {(1, False), (2, True)}


def test_opening_the_playground_loads_the_model(models, site):
    models.good()
    process, address = start_predictor(site)

    def has_torch():
        family = process.children(recursive=True)
        return any("torch" in Path(f"/proc/{each.pid}/maps").read_text() for each in family)

    assert requests.get(f"{address}/healthz").ok
    assert not has_torch()
    with override_settings(PREDICTOR_URL=address, PREDICTOR_SECRET="shared"):
        browser_of(models.team.owner).get("/d/roman/playground/")
        eventually(has_torch)


def test_a_predictor_elsewhere_needs_only_the_files_and_the_secret(models, site):
    run = models.good()
    process, address = start_predictor(site)
    assert requests.get(f"{address}/healthz").ok
    with override_settings(PREDICTOR_URL=address):
        assert "another secret" in models.ask("1193", expect=503)["error"]["message"]
        with override_settings(PREDICTOR_SECRET="shared"):
            assert client.predict(run.model, ["1193"], 1)[0][0].output == "MCXCIII"
            with pytest.raises(client.Unavailable, match="does not know"):
                client.predict("models/../records", ["1193"], 1)
    process.terminate()
    assert process.wait() == 0
