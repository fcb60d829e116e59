"""Upkeep of the SQLite file that stands in for Redis. Its messages only wake workers."""

import sqlite3
from contextlib import closing, suppress

from django.conf import settings
from kombu import Queue

from jobs.broker import app
from jobs.models import QUEUES


def reset() -> None:
    """Start it empty, with its tables made: the workers would race to make them.

    The file stays, since a worker that was started apart may have it open.
    """
    if settings.REDIS_URL:
        return
    with app.connection_for_write() as connection:
        for name in QUEUES:
            queue = Queue(name).bind(connection.default_channel)
            queue.queue_declare()
            queue.purge()


def forget_delivered() -> None:
    """The transport keeps every message, and reads through them all each time it polls."""
    if settings.REDIS_URL:
        return
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(settings.BROKER_FILE)) as file:
        file.execute("DELETE FROM kombu_message WHERE NOT visible")
        file.commit()
