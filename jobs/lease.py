"""One attempt at a job: its claim, heartbeat, progress and end."""

import logging
import os
import shutil
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import DatabaseError, Error, connection, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from jobs.actions import give_up_attempt, put_off, this_attempt
from jobs.models import Job, ready_jobs
from jobs.outages import outage_behind

HEARTBEAT_SECONDS = 1
log = logging.getLogger(__name__)
shutting_down = threading.Event()

Watcher = Callable[[float, str], None]


class Stopped(Exception):
    """The job was cancelled or given to another worker, or this worker is shutting down."""


class Crashed(Exception):
    """The work broke for a reason that another attempt may not meet."""


class Lease:
    def __init__(self, job: Job, watcher: Watcher | None) -> None:
        self.job = job
        self.folder = Path(settings.SCRATCH_ROOT) / f"{job.pk}-{job.attempt}"
        self._watcher = watcher
        self._revoked = False

    def report(self, progress: float, stage: str) -> None:
        self.job.progress, self.job.stage = progress, stage
        if self._watcher:
            self._watcher(progress, stage)
        self.check()

    def check(self) -> None:
        if self._revoked or shutting_down.is_set():
            raise Stopped

    @contextmanager
    def holding(self) -> Iterator[None]:
        """A transaction that only the job's present attempt can make."""
        with transaction.atomic():
            self._beat()
            if self._revoked:
                raise Stopped
            yield
            self._beat()  # a long transaction has kept the heartbeat out

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The transaction that shows the result. It ends the job, so it commits at most once."""
        with self.holding():
            yield
            self.end(Job.State.DONE)

    def note_headway(self) -> None:
        """Work was saved that the next attempt can build on, so earlier setbacks are forgiven."""
        self.job.losses = self.job.delays = 0
        this_attempt(self.job).update(losses=0, delays=0)

    def end(self, state: Job.State, error: str = "") -> None:
        progress = 1 if state == Job.State.DONE else self.job.progress
        if this_attempt(self.job).update(
            state=state, error=error, progress=progress, finished_at=timezone.now()
        ):
            self.note(state)

    def note(self, state: Job.State) -> None:
        fields = {"job": self.job.pk, "kind": self.job.kind, "attempt": self.job.attempt}
        log.info("Job %s", state, extra={"fields": fields})

    def hand_back(self) -> None:
        self.job.refresh_from_db(fields=["cancel_requested"])
        if self.job.cancel_requested or not self.job.queues:
            self.end(Job.State.CANCELLED)
        else:
            this_attempt(self.job).update(state=Job.State.QUEUED, sent_at=None)

    @contextmanager
    def kept_alive(self) -> Iterator[None]:
        over = threading.Event()
        heart = threading.Thread(target=self._beat_until, args=[over], daemon=True)
        _clear_scratch()
        self.folder.mkdir(parents=True)
        heart.start()
        try:
            yield
        finally:
            over.set()
            heart.join()
            shutil.rmtree(self.folder, ignore_errors=True)

    def _beat(self) -> None:
        wanted = this_attempt(self.job).filter(cancel_requested=False)
        news = {"progress": self.job.progress, "stage": self.job.stage[:200]}
        if not wanted.update(heartbeat_at=timezone.now(), **news):
            self._revoked = True  # never unset: the other thread's beat may be an older one

    def _beat_until(self, over: threading.Event) -> None:
        while not over.wait(HEARTBEAT_SECONDS):
            try:
                self._beat()
            except Error as error:
                log.warning("Job %s missed a heartbeat: %s", self.job.pk, error)
                connection.close()
        connection.close()


def claim(job_id: int, queue: str | None = None, watcher: Watcher | None = None) -> Lease | None:
    """Take a queued job. A repeated message, or one on a queue that the job has left, gets None."""
    waiting = ready_jobs().filter(pk=job_id)
    if queue is not None:
        waiting = waiting.filter(queue=queue)
    with transaction.atomic():
        taken = waiting.update(
            state=Job.State.RUNNING,
            queue=queue or "",
            attempt=F("attempt") + 1,
            error="",
            host=socket.gethostname(),
            pid=os.getpid(),
            heartbeat_at=timezone.now(),
        )
        return Lease(Job.objects.get(pk=job_id), watcher) if taken else None


def perform(lease: Lease, handler: Callable[[Lease], None] | None = None) -> None:
    """Do the work, and record how it ended."""
    lease.note(Job.State.RUNNING)
    try:
        with lease.kept_alive():
            (handler or import_string(settings.JOB_HANDLERS[lease.job.kind]))(lease)
    except KeyboardInterrupt:
        lease.hand_back()
        raise
    except Exception as error:
        _insist(lease.job, _ending_after(error, lease))
    else:
        _insist(lease.job, partial(lease.end, Job.State.DONE))


def _ending_after(error: Exception, lease: Lease) -> Callable[[], None]:
    job = lease.job
    if isinstance(error, Stopped):
        return lease.hand_back
    if isinstance(error, ValidationError):
        return partial(lease.end, Job.State.FAILED, " ".join(error.messages))
    if outage := outage_behind(error):
        log.warning("Job %s (%s) met an outage: %s", job.pk, job.kind, error)
        return partial(put_off, job, outage)
    if isinstance(error, Crashed | DatabaseError | OSError):
        return partial(give_up_attempt, job, str(error))
    log.error("Job %s (%s) failed", job.pk, job.kind, exc_info=error)
    cause = f"Unexpected {type(error).__name__}; the log has the details."
    return partial(lease.end, Job.State.FAILED, cause)


def _insist(job: Job, record: Callable[[], None]) -> None:
    """Waits for the database, or the row would say for minutes that this process is at work."""
    for tries in count():
        try:
            record()
            break
        except Error as error:
            connection.close()
            may_wait = job.queues and not shutting_down.is_set()
            if not outage_behind(error) or (tries and not may_wait):
                raise
        shutting_down.wait(HEARTBEAT_SECONDS)


def _clear_scratch() -> None:
    """Remove what killed attempts left behind."""
    folders = list(
        Path(settings.SCRATCH_ROOT).glob("*-*")
    )  # listed first: none is newer than below
    running = Job.objects.filter(state=Job.State.RUNNING).values_list("pk", "attempt")
    in_use = {f"{job_id}-{attempt}" for job_id, attempt in running}
    for folder in folders:
        if folder.name not in in_use:
            shutil.rmtree(folder, ignore_errors=True)
