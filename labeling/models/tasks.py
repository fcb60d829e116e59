from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone

from accounts.models import User
from curation.models import Change, Dataset, Example, Role
from curation.splits import Split
from labeling.models.quality import Audit
lazy from labeling.models.submissions import Submission

UNFINISHED = ("open", "held", "submitted", "reported")
IN_HAND = ("held", "revising")


class Task(models.Model):
    class Kind(models.TextChoices):
        ANSWER = "answer"
        PROPOSE = "propose", "Proposal"
        RELABEL = "relabel"
        REVIEW = "review"
        APPEAL = "appeal"
        AUDIT = "audit"

    class State(models.TextChoices):
        OPEN = "open"
        HELD = "held"
        SUBMITTED = "submitted"  # has its answers, which wait to be judged
        REPORTED = "reported"  # as a bad input
        DONE = "done"
        CANCELLED = "cancelled"

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    role = models.CharField(max_length=12, choices=Role, db_default=Role.CONTRIBUTOR.value)
    state = models.CharField(max_length=10, choices=State, db_default=State.OPEN.value)
    rank = models.FloatField(db_default=0)  # the lowest is handed out first
    opened_at = models.DateTimeField(db_default=Now())
    is_gold = models.BooleanField(db_default=False)  # made for one person, to test them

    example = models.ForeignKey(Example, models.DO_NOTHING, null=True, related_name="tasks")
    questioned = models.ForeignKey(  # to relabel: the change that made the doubted revision
        Change, models.DO_NOTHING, null=True, related_name="+", db_index=False
    )

    # A reviewer judges a submission, or else, for gold and audits, `shown` as the example's output.
    submission = models.ForeignKey(
        "Submission", models.PROTECT, null=True, related_name="review_tasks", db_index=False
    )
    shown = models.TextField(db_default="")
    slot = models.CharField(max_length=40, db_default="")  # the reservation that pays the review
    barred = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    audit = models.ForeignKey(
        Audit, models.PROTECT, null=True, related_name="tasks", db_index=False
    )
    is_wrong = models.BooleanField(null=True)  # what the audit has found so far

    class Meta:
        indexes = [
            models.Index(fields=["dataset", "role", "state", "rank", "id"], name="next_task"),
            models.Index(
                fields=["dataset", "state"], condition=Q(kind="relabel"), name="relabel_tasks"
            ),
            models.Index(
                fields=["submission"], condition=Q(submission__isnull=False), name="review_tasks"
            ),
            models.Index(fields=["audit"], condition=Q(audit__isnull=False), name="audit_tasks"),
        ]

    @property
    def input(self) -> str:
        about = self.submission or self.example or self.submissions.first()  # or else a proposal
        return about.input if about else ""

    @property
    def output(self) -> str:
        """What a reviewer is to judge."""
        return self.submission.best_output if self.submission else self.shown

    @property
    def subject(self) -> str:
        """What a reviewer is told they are looking at. Gold passes for an answer."""
        if self.kind != self.Kind.REVIEW:
            return self.kind
        return self.submission.task.kind if self.submission else self.Kind.ANSWER

    @property
    def current_output(self) -> str | None:
        """The label to check. A held-out one is never shown, so it is answered afresh."""
        example = self.example
        is_shown = example and self.kind == self.Kind.RELABEL and example.split == Split.TRAIN
        return example.output if example and is_shown else None

    @property
    def doubts(self) -> list[list[int]]:
        """The stretches of `current_output` that the latest model doubts."""
        return self.example.doubts or [] if self.example and self.current_output else []

    @property
    def replaced_output(self) -> str | None:
        """For the review of a relabel: the label that approval would replace."""
        reviewed = self.submission.task if self.submission else None
        if reviewed and reviewed.kind == self.Kind.RELABEL and reviewed.example:
            return reviewed.example.output
        return None


class Assignment(models.Model):
    """One person's lease on a task, at the price of the moment it was claimed."""

    class State(models.TextChoices):
        HELD = "held"
        REVISING = "revising"  # its submission was taken back or sent back
        FINISHED = "finished"
        SKIPPED = "skipped"
        REPORTED = "reported"
        EXPIRED = "expired"
        CANCELLED = "cancelled", "taken away"

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+", db_index=False)
    task = models.ForeignKey(Task, models.PROTECT, related_name="assignments")
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    role = models.CharField(max_length=12, choices=Role)
    state = models.CharField(max_length=10, choices=State, default=State.HELD)
    price = models.PositiveBigIntegerField()
    claimed_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    seconds = models.FloatField(default=0)  # of active work
    complaint = models.TextField(blank=True)  # why the input was reported

    # The person's record. None until there is something to compare the work with.
    is_right = models.BooleanField(null=True)
    agreed = models.BooleanField(null=True)  # with the others who did the same task

    class Meta:
        indexes = [
            models.Index(fields=["dataset", "state", "expires_at"], name="assignment_by_state"),
            models.Index(fields=["user", "dataset", "id"], name="assignment_by_person"),
            models.Index(fields=["user", "dataset", "state"], name="assignment_in_hand"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["task"], condition=Q(state="held"), name="one_holder_per_task"
            )
        ]

    @property
    def revised(self) -> Submission | None:
        """The answer that was taken back or sent back."""
        return self.submission if self.state == self.State.REVISING else None

    @property
    def reference(self) -> str:
        """Names its pay in the ledger."""
        return f"assignment:{self.pk}"

    def review_slot(self, number: int) -> str:
        """Names the pay for a review of this answer, which is reserved together with its own."""
        return f"review:{self.pk}:{number}"
