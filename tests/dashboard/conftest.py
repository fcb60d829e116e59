import pytest

from tests.dashboard.scene import Scene
from tests.trainer.conftest import remembering_engine  # noqa: F401
from trainer import training


@pytest.fixture
def scene(team, remembering_engine, monkeypatch):  # noqa: F811
    monkeypatch.setattr(training, "engine_events", remembering_engine)
    return Scene(team)
