"""The models in memory. Each has a thread of its own, in which requests take turns."""

import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings

from trainer.engine.errors import EngineError
from trainer.engine.serving import load_to_serve
from trainer.files import local_folder
from trainer.predictor.client import MOST_SECONDS, Answer

PER_TURN = {"scratch": 512, "pretrained": 8}  # inputs, so that a bulk request holds up no other
log = logging.getLogger(__name__)


class Loaded:
    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(1)
        self.model = self._thread.submit(lambda: load_to_serve(local_folder(name)))

    def predict(self, inputs: list[str], n_best: int) -> list[list[Answer]]:
        model, deadline = self.model.result(), time.monotonic() + MOST_SECONDS
        size = max(1, PER_TURN[model.family] // n_best)
        alike = sorted(set(inputs), key=lambda text: (len(text), text))
        found: dict[str, list[Answer]] = {}
        for start in range(0, len(alike), size):
            if time.monotonic() > deadline:
                raise EngineError(f"That took over {MOST_SECONDS} s. Send fewer inputs at once.")
            part = alike[start : start + size]
            turn = self._thread.submit(model.predict, part, n_best)
            for text, answers in zip(part, turn.result(), strict=True):
                found[text] = [Answer(a.text, a.confidence, a.truncated) for a in answers]
        return [found[text] for text in inputs]


_shelf: dict[str, Loaded] = {}  # the least recently used first
_lock = threading.Lock()


def loaded(name: str) -> Loaded:
    """Waits for the model if need be. Whoever holds one can finish with it, shelved or not."""
    with _lock:
        _shelf[name] = found = _shelf.pop(name, None) or Loaded(name)
        if len(_shelf) > settings.MODELS_LOADED:
            del _shelf[next(iter(_shelf))]
    if error := found.model.exception():
        with _lock:
            _shelf.pop(name, None)  # the next request tries again
        log.error("%s could not be loaded", name, exc_info=error)
        raise EngineError("The model could not be loaded. The predictor's log has the cause.")
    return found
