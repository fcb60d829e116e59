"""Jobs as a command sees them: done in its own process, with a progress bar on stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from tqdm import tqdm

from jobs.actions import Busy, recover_lost
from jobs.lease import Lease, Watcher, claim, perform
from jobs.models import ACTIVE, Job


@contextmanager
def progress_bar() -> Iterator[Watcher]:
    layout = "{desc} {percentage:3.0f}% |{bar:30}| {elapsed}"
    on_terminal = sys.stderr.isatty()
    pause = 0.1 if on_terminal else 10  # a log needs few lines
    with tqdm(total=1, bar_format=layout, leave=False, mininterval=pause, delay=pause) as bar:

        def show(progress: float, stage: str) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.update(progress - bar.n)

        yield show


def run_here(job: Job, handler: Callable[[Lease], None] | None = None) -> None:
    """Do the job, or follow it if a worker has it. Raises unless it ends well."""
    _see_through(job, handler)
    if job.state != Job.State.DONE:
        raise ValidationError(job.error or "Cancelled.")


def in_turn[T](key: str, enqueue: Callable[[], T]) -> T:
    """Call `enqueue` as soon as no other job has this key."""
    while True:
        try:
            return enqueue()
        except Busy:
            if job := Job.objects.filter(key=key, state__in=ACTIVE).first():
                _see_through(job, None, is_own=False)


def _see_through(job: Job, handler: Callable[[Lease], None] | None, *, is_own: bool = True) -> None:
    with progress_bar() as show:
        while job.is_active:
            is_ours = is_own or (bool(job.queues) and job.lacks_worker)
            if is_ours and (lease := claim(job.pk, watcher=show)):
                perform(lease, handler)
            else:
                recover_lost()
                show(
                    job.progress, job.stage if is_own else f"Waiting for earlier work: {job.stage}"
                )
                time.sleep(0.2)
            job.refresh_from_db()
