"""What `celery -A teachset` loads."""

import os

import django

os.environ["CELERY_SKIP_CHECKS"] = "1"  # they would import every page into every worker
django.setup()

from jobs.tasks import app  # noqa: E402

__all__ = ["app"]
