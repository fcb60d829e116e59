from datetime import timedelta

from django.db import models
from django.utils import timezone

PRESENCE = timedelta(seconds=15)
ACTIVE = ("queued", "running")
QUEUES = ("default", "cpu", "gpu")
SCHEDULER = "scheduler"  # is present like a worker, on no queue, while its ticks arrive


class Job(models.Model):
    """One piece of background work. This row is the truth; a broker message only wakes a worker."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=20)  # a key of settings.JOB_HANDLERS
    key = models.CharField(max_length=100)  # jobs with one key never overlap
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)

    queues = models.JSONField(default=list)  # best first; none when a command does the work itself
    queue = models.CharField(max_length=20, blank=True)
    sent_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True)  # after an outage, it is not tried before

    attempt = models.PositiveIntegerField(default=0)  # fences off a worker that was given up on
    losses = models.PositiveIntegerField(default=0)  # attempts that crashed, since any headway
    delays = models.PositiveIntegerField(default=0)  # attempts that met an outage, likewise
    host = models.CharField(max_length=255, blank=True)
    pid = models.PositiveIntegerField(null=True)
    heartbeat_at = models.DateTimeField(null=True)

    progress = models.FloatField(default=0)
    stage = models.CharField(max_length=200, blank=True)
    cancel_requested = models.BooleanField(default=False)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state"], name="job_by_state")]
        constraints = [
            models.UniqueConstraint(
                fields=["key"], condition=models.Q(state__in=ACTIVE), name="one_active_job_per_key"
            )
        ]

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def lacks_worker(self) -> bool:
        return self.state == self.State.QUEUED and not self.best_queue(served_queues())

    def best_queue(self, served: set[str]) -> str:
        return next((queue for queue in self.queues if queue in served), "")


class Worker(models.Model):
    name = models.CharField(max_length=300, unique=True)
    queues = models.JSONField()
    device = models.CharField(max_length=200, blank=True)
    seen_at = models.DateTimeField()


class Mail(models.Model):
    """One that is still to be sent."""

    address = models.EmailField()
    subject = models.CharField(max_length=200)
    body = models.TextField()
    attempts = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)


def ready_jobs() -> models.QuerySet[Job]:
    return Job.objects.filter(state=Job.State.QUEUED).exclude(due_at__gt=timezone.now())


def served_queues() -> set[str]:
    served = present_workers().values_list("queues", flat=True)
    return {queue for queues in served for queue in queues}


def present_workers() -> models.QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=timezone.now() - PRESENCE)
