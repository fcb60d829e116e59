"""The models in memory. Each has a thread of its own, in which requests take turns."""

import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.conf import settings

from trainer.engine.errors import EngineError
from trainer.engine.serving import load_to_serve
from trainer.files import local_folder
from trainer.predictor.client import MOST_SECONDS, Answer

PER_TURN = {"scratch": 512, "pretrained": 8}  # inputs, so that a bulk request holds up no other
MOST_ROWS, MOST_COLUMNS = 100, 120  # of a heat map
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

    def explain(self, input: str, output: str | None) -> dict[str, Any]:
        if output is None:
            output = self.predict([input], 1)[0][0].output
        why = self._thread.submit(self.model.result().explain, input, output).result()
        rows = why.attention[:MOST_ROWS]
        peaks = [max(column) for column in zip(*rows, strict=True)]
        columns = sorted(sorted(range(len(peaks)), key=lambda i: -peaks[i])[:MOST_COLUMNS])
        return {
            "output": output,
            "input_symbols": [why.input_symbols[i] for i in columns],
            "symbols": why.symbols[:MOST_ROWS],
            "probabilities": why.probabilities[:MOST_ROWS],
            "attention": [[round(row[i], 3) for i in columns] for row in rows],
            "is_cut": len(why.symbols) > MOST_ROWS or len(peaks) > MOST_COLUMNS,
        }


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
