"""Two real Roman-numeral models, a weak and a good one. Each is trained once, and then replayed."""

import shutil
import sys
import threading
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import pytest
from django.test import override_settings

from dashboard import curating
from tests.team import Api, roman_rows, work_off
from trainer import training
from trainer.actions import request_run, set_plan
from trainer.engine import protocol
from trainer.predictor.server import application
from trainer.process import engine_events
from trainer.queries import find_run

ROWS = roman_rows(500, 40)
remembered = {}  # for every folder of tests that imports the fixture


class Models:
    def __init__(self, team):
        self.team, self.dataset = team, team.dataset
        self.owner = Api(team.owner)
        self._rest = None
        set_plan(team.dataset, effort="quick", most_relabels=0, after_changes=0)
        team.load(*ROWS[:12], *ROWS[500:])

    def weak(self):
        if self._rest:
            curating.undo_import(self._rest, self.team.owner)
        return self.train()

    def good(self):
        self._rest = self.team.load(*ROWS[12:500])
        return self.train()

    def train(self, **options):
        run = request_run(self.dataset, force=True, **options)
        work_off()
        return find_run(self.dataset, run.number)

    def call(self, method, path, body=None, expect=200):
        return self.owner(method, f"datasets/roman/{path}", body, expect)

    def ask(self, *inputs, expect=200, **options):
        return self.call("POST", "predict", {"inputs": inputs, **options}, expect)


@pytest.fixture(scope="session")
def remembering_engine(tmp_path_factory):
    def events(folder, check):
        given = tuple(
            (folder / name).read_text() for name in (protocol.SNAPSHOT, protocol.SETTINGS)
        )
        if given not in remembered:
            said = list(engine_events(folder, check))
            kept = shutil.copytree(folder, tmp_path_factory.mktemp("run"), dirs_exist_ok=True)
            remembered[given] = said, kept
        said, kept = remembered[given]
        shutil.copytree(kept, folder, dirs_exist_ok=True)
        yield from (event for event in said if event["event"] != "checkpoint")

    return events


@pytest.fixture
def models(team, remembering_engine, monkeypatch):
    monkeypatch.setattr(training, "engine_events", remembering_engine)
    return Models(team)


class Server(ThreadingMixIn, WSGIServer):
    pass


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def predictor(database):
    """The real one, in a thread of this process, which saves importing torch each time."""
    with make_server("127.0.0.1", 0, application, Server, Quiet) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        with override_settings(PREDICTOR_URL=f"http://127.0.0.1:{server.server_port}"):
            yield
        server.shutdown()
    if torch := sys.modules.get("torch"):
        torch.backends.mkldnn.enabled = True
