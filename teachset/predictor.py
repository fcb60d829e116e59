"""The predictor, for gunicorn. It reads the settings and the storage, and never the database."""

import os

from trainer.predictor.server import application

__all__ = ["application"]

os.environ.setdefault("GOMP_SPINCOUNT", "5000")  # or idle threads of torch would keep a core busy
