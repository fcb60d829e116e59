"""A model that is only asked: in the predictor, or by `python -P -m trainer.engine.serving FOLDER`.

That program has the model in FOLDER answer the JSON list of inputs in QUESTIONS, and writes a list
of [output, confidence] to REPLIES. It exits when its stdin closes.
"""

import json
import os
import sys
import threading
from pathlib import Path

lazy import torch

from trainer.engine.protocol import MODEL
lazy from trainer.engine.interface import Model
lazy from trainer.engine.models import load

QUESTIONS = "questions.json"
REPLIES = "replies.json"


def load_to_serve(folder: Path) -> Model:
    """Also sets torch up for this model, in the thread that will ask it."""
    model = load(folder)
    torch.backends.mkldnn.enabled = False  # type: ignore[assignment]  # slower on short steps
    torch.get_num_threads()  # a thread's first call would undo the next line
    torch.set_num_threads(1 if model.family == "scratch" else min(os.cpu_count() or 1, 4))
    return model


def reply(folder: Path) -> None:
    answers = load_to_serve(folder / MODEL).predict(json.loads((folder / QUESTIONS).read_text()))
    (folder / REPLIES).write_text(json.dumps([(a.text, a.confidence) for [a] in answers]))


def _exit_with_parent() -> None:
    while os.read(0, 1024):
        pass
    os._exit(1)


if __name__ == "__main__":
    os.dup2(2, 1)  # stdout is for events, and libraries print now and then
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    reply(Path(sys.argv[1]))
    os._exit(0)
