from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from curation.models import Change, Dataset, Example, Role
from curation.splits import Split

UNFINISHED = ("open", "held", "submitted")


class Task(models.Model):
    class Kind(models.TextChoices):
        ANSWER = "answer"
        PROPOSE = "propose", "Proposal"
        RELABEL = "relabel"
        REVIEW = "review"

    class State(models.TextChoices):
        OPEN = "open"
        HELD = "held"
        SUBMITTED = "submitted"  # waits for its review
        DONE = "done"
        CANCELLED = "cancelled"

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    role = models.CharField(max_length=12, choices=Role, db_default=Role.CONTRIBUTOR.value)
    state = models.CharField(max_length=10, choices=State, db_default=State.OPEN.value)
    rank = models.FloatField(db_default=0)  # the lowest is handed out first

    example = models.ForeignKey(Example, models.DO_NOTHING, null=True, related_name="tasks")
    questioned = models.ForeignKey(  # to relabel: the change that made the doubted revision
        Change, models.DO_NOTHING, null=True, related_name="+", db_index=False
    )
    submission = models.ForeignKey(  # to review
        "Submission", models.PROTECT, null=True, related_name="review_tasks", db_index=False
    )

    class Meta:
        indexes = [
            models.Index(fields=["dataset", "role", "state", "rank", "id"], name="next_task"),
            models.Index(
                fields=["dataset", "state"], condition=Q(kind="relabel"), name="relabel_tasks"
            ),
        ]

    @property
    def input(self) -> str:
        about = self.submission or self.example
        return about.input if about else ""

    @property
    def current_output(self) -> str | None:
        """The label to check. A held-out one is never shown, so it is answered afresh."""
        example = self.example
        is_shown = example and self.kind == self.Kind.RELABEL and example.split == Split.TRAIN
        return example.output if example and is_shown else None

    @property
    def replaced_output(self) -> str | None:
        """For the review of a relabel: the label that approval would replace."""
        reviewed = self.submission.assignment.task if self.submission else None
        if reviewed and reviewed.example and reviewed.kind == self.Kind.RELABEL:
            return reviewed.example.output
        return None


class Assignment(models.Model):
    """One person's lease on a task, at the price of the moment it was claimed."""

    class State(models.TextChoices):
        HELD = "held"
        FINISHED = "finished"
        SKIPPED = "skipped"
        EXPIRED = "expired"

    task = models.ForeignKey(Task, models.PROTECT, related_name="assignments")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.HELD)
    price = models.PositiveBigIntegerField()
    claimed_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["state", "user"], name="assignment_by_state")]
        constraints = [
            models.UniqueConstraint(
                fields=["task"], condition=Q(state="held"), name="one_holder_per_task"
            )
        ]

    @property
    def answer_reference(self) -> str:
        return f"answer:{self.pk}"

    @property
    def review_reference(self) -> str:
        """Names the pay for reviewing this answer, which is reserved together with its own."""
        return f"review-of-answer:{self.pk}"


class Submission(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting"
        APPROVED = "approved"
        REJECTED = "rejected"

    assignment = models.OneToOneField(Assignment, models.PROTECT, related_name="submission")
    input = models.TextField()
    output = models.TextField()
    proposed_key = models.BinaryField(null=True)  # of a proposal's input, while it waits
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["proposed_key"], name="proposed_once")]


class Review(models.Model):
    class Decision(models.TextChoices):
        APPROVE = "approve"
        REJECT = "reject"

    assignment = models.OneToOneField(Assignment, models.PROTECT, related_name="review")
    submission = models.ForeignKey(Submission, models.PROTECT, related_name="reviews")
    decision = models.CharField(max_length=10, choices=Decision)
    reason = models.TextField(blank=True)
    edit = models.TextField(blank=True)  # the reviewer's output, where it differs
    created_at = models.DateTimeField(default=timezone.now)
