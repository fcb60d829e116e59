"""Upkeep of the SQLite file that stands in for Redis. Its messages only wake workers."""

import sqlite3
from contextlib import closing, suppress

from django.conf import settings
from kombu import Queue

from jobs.broker import app
from jobs.models import QUEUES


def reset() -> None:
    """Start it empty, with its tables made: the workers would race to make them."""
    if settings.REDIS_URL:
        return
    for path in settings.HOME.glob(f"{settings.BROKER_FILE.name}*"):
        path.unlink()
    with app.connection_for_write() as connection:
        for queue in QUEUES:
            Queue(queue).bind(connection.default_channel).queue_declare()


def forget_delivered() -> None:
    """The transport keeps every message, and reads through them all each time it polls."""
    if settings.REDIS_URL:
        return
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(settings.BROKER_FILE)) as file:
        file.execute("DELETE FROM kombu_message WHERE NOT visible")
        file.commit()
