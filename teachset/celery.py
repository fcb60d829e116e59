"""What `celery -A teachset` loads."""

import os
from typing import Any

import django
from celery import signals
from django.conf import settings
from django.urls import set_script_prefix

os.environ["CELERY_SKIP_CHECKS"] = "1"  # they would import every page into every worker
django.setup()

from jobs.tasks import app  # noqa: E402

__all__ = ["app"]


@signals.setup_logging.connect
def keep_our_logging(**_: Any) -> None:
    """Celery sets up its own unless something listens here."""


@signals.task_prerun.connect
def know_sub_path(**_: Any) -> None:
    """For links in mail. Django keeps it by thread, and never sets it in those of a worker."""
    set_script_prefix(settings.FORCE_SCRIPT_NAME or "/")
