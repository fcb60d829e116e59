"""How the site is doing at this moment, for the page, the command and the metrics alike."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
lazy from redis import Redis, RedisError

from jobs.models import ACTIVE, QUEUES, SCHEDULER, Job, Mail, Worker, present_workers
from teachset.operations import files
from trainer.predictor import client

LEAST_FREE_BYTES = 2**30
FAILURES_LISTED = 10


@dataclass
class Part:
    name: str
    works: bool
    detail: str


@dataclass
class Queue:
    name: str
    workers: int
    running: int
    waiting: int
    without_worker: int
    longest_wait_seconds: int


@dataclass
class Status:
    parts: list[Part]
    queues: list[Queue]
    workers: list[tuple[Worker, bool]]  # and whether it is present
    jobs: list[Job]  # active ones
    failures: list[Job]
    jobs_failed: int
    mails_waiting: int

    @property
    def problems(self) -> list[str]:
        broken = [part.detail for part in self.parts if not part.works]
        return broken + [
            f"No worker is running on the {queue.name} queue."
            for queue in self.queues
            if queue.without_worker or (queue.name == "default" and not queue.workers)
        ]


def take() -> Status:
    present = list(present_workers())
    served = {queue for worker in present for queue in worker.queues}
    jobs = list(Job.objects.filter(state__in=ACTIVE).order_by("pk"))
    failed = Job.objects.filter(
        state=Job.State.FAILED, finished_at__gt=timezone.now() - timedelta(days=1)
    )
    workers = Worker.objects.exclude(name=SCHEDULER).order_by("name")
    return Status(
        parts=[_part(name, check) for name, check in CHECKS.items()],
        queues=[_queue(name, present, served, jobs) for name in QUEUES],
        workers=[(worker, worker in present) for worker in workers],
        jobs=jobs,
        failures=list(failed.order_by("-finished_at")[:FAILURES_LISTED]),
        jobs_failed=failed.count(),
        mails_waiting=Mail.objects.count(),
    )


def _queue(name: str, present: list[Worker], served: set[str], jobs: list[Job]) -> Queue:
    """A waiting job counts on its best queue that has a worker, or else on its last."""
    waiting = [
        job
        for job in jobs
        if job.state == Job.State.QUEUED
        and job.queues
        and (job.best_queue(served) or job.queues[-1]) == name
    ]
    oldest = min((job.created_at for job in waiting), default=None)
    return Queue(
        name,
        workers=sum(name in worker.queues for worker in present),
        running=sum(job.state == Job.State.RUNNING and job.queue == name for job in jobs),
        waiting=len(waiting),
        without_worker=0 if name in served else len(waiting),
        longest_wait_seconds=int((timezone.now() - oldest).total_seconds()) if oldest else 0,
    )


def _part(name: str, check: Callable[[], str]) -> Part:
    try:
        return Part(name, True, check())
    except ValidationError as refusal:
        return Part(name, False, " ".join(refusal.messages))
    except OSError as error:
        return Part(name, False, str(error))


def _database() -> str:
    return f"{connection.display_name} {connection.get_database_version()[0]}"


def _broker() -> str:
    if not settings.REDIS_URL:
        return "A file"
    try:
        with Redis.from_url(settings.REDIS_URL, socket_timeout=2) as redis:
            redis.ping()
    except RedisError as error:
        raise ValidationError(f"Redis did not answer: {error}") from None
    return "Redis"


def _storage() -> str:
    files.require_files()
    return "An S3 bucket" if settings.BUCKET else "A folder"


def _disk() -> str:
    free = shutil.disk_usage(settings.HOME).free
    if free < LEAST_FREE_BYTES:
        raise ValidationError(f"The disk of TEACHSET_HOME has only {filesizeformat(free)} free.")
    return f"{filesizeformat(free)} free"


def check_scheduler() -> str:
    if not present_workers().filter(name=SCHEDULER).exists():
        raise ValidationError("No tick of the scheduler has reached a worker lately.")
    return "Ticking"


def _predictor() -> str:
    client.ping()
    return "Answering"


CHECKS = {
    "database": _database,
    "broker": _broker,
    "storage": _storage,
    "disk": _disk,
    "scheduler": check_scheduler,
    "predictor": _predictor,
}
