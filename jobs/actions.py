import socket
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

import psutil
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from jobs.models import ACTIVE, SCHEDULER, Job, Worker, ready_jobs, served_queues
lazy from jobs.broker import wake_worker

LEASE = timedelta(seconds=45)
LEASE_WHILE_ALIVE = timedelta(minutes=4)  # on SQLite, one long write keeps every heartbeat out
SILENT_WORKERS_KEPT = timedelta(hours=1)  # on the status page
RESEND_AFTER = timedelta(seconds=20)
MOST_LOSSES = 5
FIRST_PAUSE, LONGEST_PAUSE = timedelta(seconds=1), timedelta(minutes=5)  # doubling in between
MOST_DELAYS = 300  # about a day


class Busy(ValidationError):
    """A job with the same key is still active."""


def enqueue(
    kind: str, key: str, *, queues: Sequence[str], if_busy: str = "This is already under way."
) -> Job:
    """Record a job, and wake a worker after the commit. With no queues, the caller runs it."""
    # Looking first avoids waiting for a running job's row, which could end in a deadlock.
    if Job.objects.filter(key=key, state__in=ACTIVE).exists():
        raise Busy(if_busy, code="conflict")
    try:
        with transaction.atomic():
            job = Job.objects.create(kind=kind, key=key, queues=list(queues))
    except IntegrityError:
        raise Busy(if_busy, code="conflict") from None
    if queues:
        transaction.on_commit(lambda: _send(job, served_queues()), robust=True)
    return job


def enqueue_unless_busy(kind: str, key: str) -> None:
    """For upkeep, which the job under way will see to."""
    with suppress(Busy):
        enqueue(kind, key, queues=["default"])


def cancel(job: Job) -> None:
    this = Job.objects.filter(pk=job.pk)
    this.filter(state=Job.State.QUEUED).update(
        state=Job.State.CANCELLED, finished_at=timezone.now()
    )
    this.filter(state=Job.State.RUNNING).update(cancel_requested=True)
    job.refresh_from_db()


def sweep() -> None:
    """Take back jobs whose process is gone, and send again what no worker has picked up."""
    recover_lost()
    served = served_queues()
    for job in ready_jobs().order_by("id"):
        overdue = job.sent_at is None or job.sent_at < timezone.now() - RESEND_AFTER
        if overdue or job.queue != job.best_queue(served):
            _send(job, served)


def recover_lost() -> None:
    for job in Job.objects.filter(state=Job.State.RUNNING):
        if _is_lost(job):
            with transaction.atomic():  # unless it has given a sign of life since we looked
                silent = Job.objects.filter(pk=job.pk, heartbeat_at=job.heartbeat_at)
                if silent.select_for_update(skip_locked=True).first():  # locked is at work
                    give_up_attempt(job, "The process doing this work stopped unexpectedly.")
    for job in Job.objects.filter(state=Job.State.QUEUED, created_at__lt=timezone.now() - LEASE):
        if not job.queues:  # its command died before it began
            cancel(job)


def give_up_attempt(job: Job, cause: str) -> None:
    """Queue the job again, unless it is hopeless or nobody is left to run it."""
    _queue_again(job, cause, job.losses + 1 < MOST_LOSSES, losses=F("losses") + 1)


def put_off(job: Job, outage: str) -> None:
    """The attempt met an outage. Trying again at once would only use up the job's chances."""
    pause = min(FIRST_PAUSE * 2 ** min(job.delays, 20), LONGEST_PAUSE)
    later = {"due_at": timezone.now() + pause, "delays": F("delays") + 1}
    _queue_again(job, outage, job.delays + 1 < MOST_DELAYS, **later)


def this_attempt(job: Job) -> QuerySet[Job]:
    """The job's row, for as long as no other attempt has it."""
    return Job.objects.filter(pk=job.pk, attempt=job.attempt, state=Job.State.RUNNING)


def _queue_again(job: Job, cause: str, has_hope: bool, **changes: object) -> None:
    attempt, now = this_attempt(job), timezone.now()
    attempt.filter(cancel_requested=True).update(state=Job.State.CANCELLED, finished_at=now)
    if job.queues and has_hope:
        attempt.update(state=Job.State.QUEUED, sent_at=None, error=cause, **changes)
    else:
        attempt.update(state=Job.State.FAILED, error=cause, finished_at=now)


def record_presence(name: str, queues: list[str]) -> None:
    device = import_string(settings.DESCRIBE_DEVICE)(queues) if queues else ""
    Worker.objects.update_or_create(
        name=name, defaults={"queues": queues, "device": device, "seen_at": timezone.now()}
    )


def note_tick() -> None:
    record_presence(SCHEDULER, [])
    Worker.objects.filter(seen_at__lt=timezone.now() - SILENT_WORKERS_KEPT).delete()


def worker_arrived(name: str, queues: list[str]) -> None:
    record_presence(name, queues)
    # The broker may have been emptied while no worker was there.
    Job.objects.filter(state=Job.State.QUEUED, queue__in=queues).update(sent_at=None)
    sweep()


def worker_left(name: str) -> None:
    Worker.objects.filter(name=name).delete()


def _is_lost(job: Job) -> bool:
    last_sign = job.heartbeat_at or job.created_at
    silence = timezone.now() - last_sign
    if job.host != socket.gethostname():
        return silence > LEASE
    try:
        process = psutil.Process(job.pid)
        # A container that starts again keeps its name, and gives out the same process ids.
        is_another = process.create_time() > last_sign.timestamp()
        is_dead = is_another or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
    return is_dead or silence > LEASE_WHILE_ALIVE


def _send(job: Job, served: set[str]) -> None:
    queue = job.best_queue(served)
    waiting = Job.objects.filter(pk=job.pk, state=Job.State.QUEUED)
    is_ours = queue and waiting.update(queue=queue, sent_at=timezone.now())
    if is_ours and not wake_worker(job.pk, queue):
        waiting.update(sent_at=None)  # for the next sweep
