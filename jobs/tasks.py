"""The two Celery tasks, and each worker's record of its own presence."""

import logging
import threading
from typing import Any

from celery import signals
from django.conf import settings
from django.db import Error, connection
from django.utils.module_loading import import_string
from kombu.transport import sqlalchemy

from jobs import actions, lease
from jobs.broker import app
from jobs.outages import outage_behind

# Not a transport option, because this transport hands all of those to SQLAlchemy.
sqlalchemy.Transport.polling_interval = 0.2

PRESENCE_SECONDS = 4
log = logging.getLogger(__name__)
_ticking = threading.Lock()

__all__ = ["app"]


@app.task(name="jobs.perform")
def perform(job_id: int, queue: str) -> None:
    if not lease.shutting_down.is_set() and (claimed := lease.claim(job_id, queue)):
        lease.perform(claimed)


@app.task(name="jobs.tick")
def tick() -> None:
    """One at a time: slow ticks, or an outage's backlog of them, must not take every thread."""
    if _ticking.acquire(blocking=False):
        try:
            for check in settings.DUE_CHECKS:
                _run_check(check)
        finally:
            _ticking.release()


def _run_check(check: str) -> None:
    try:
        import_string(check)()
    except Exception as error:  # one broken check must not stop the others
        log.error("%s failed: %s", check, error, exc_info=not outage_behind(error))
        connection.close()


@signals.worker_ready.connect
def announce(sender: Any, **_: Any) -> None:
    queues = sorted(queue.name for queue in sender.task_consumer.queues)
    threading.Thread(target=_stay_present, args=[sender.hostname, queues], daemon=True).start()


@signals.worker_shutting_down.connect
def hand_back_jobs(**_: Any) -> None:
    lease.shutting_down.set()


@signals.worker_shutdown.connect
def sign_off(sender: Any, **_: Any) -> None:
    actions.worker_left(sender.hostname)


def _stay_present(name: str, queues: list[str]) -> None:
    record = actions.worker_arrived
    while not lease.shutting_down.is_set():
        try:
            record(name, queues)
        except Error as error:
            log.warning("Worker %s could not record its presence: %s", name, error)
            connection.close()
        record = actions.record_presence
        lease.shutting_down.wait(PRESENCE_SECONDS)
