"""The predictor, for gunicorn. It reads the settings and the storage, and never the database."""

import logging.config
import os

from django.conf import settings

from trainer.predictor.server import application

__all__ = ["application"]

logging.config.dictConfig(settings.LOGGING)
os.environ.setdefault("GOMP_SPINCOUNT", "5000")  # or idle threads of torch would keep a core busy
