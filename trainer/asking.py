"""A stored model's answers within a job. In a child process: `train` has no predictor."""

import json
import tempfile
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from jobs.lease import Lease
from trainer.engine import protocol, serving
from trainer.files import local_folder
from trainer.process import engine_events


def ask_model(model: str, inputs: Sequence[str], lease: Lease) -> list[tuple[str, float]]:
    """For each input, the best output and the confidence in it."""
    folder = Path(tempfile.mkdtemp(dir=lease.folder))
    (folder / protocol.MODEL).symlink_to(local_folder(model))
    (folder / serving.QUESTIONS).write_text(json.dumps(inputs))
    deque(engine_events(folder, lease.check, program=serving.__name__), maxlen=0)
    return list(map(tuple, json.loads((folder / serving.REPLIES).read_text())))
