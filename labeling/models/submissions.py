from functools import cached_property

from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from curation.models import Change, Dataset
from labeling.models.tasks import Assignment, Task

UNDECIDED = ("waiting", "appealed")


class Submission(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting"
        RETURNED = "returned", "Sent back"
        WITHDRAWN = "withdrawn", "Taken back"
        APPROVED = "approved"
        OUTVOTED = "outvoted"  # paid, but the others' answer was accepted
        REJECTED = "rejected"
        APPEALED = "appealed"

    class Judge(models.TextChoices):
        """Never shown to the author, who could tell gold and sampled work by it."""

        REVIEWERS = "reviewers"
        PEERS = "peers"  # the other answers to the task
        GOLD = "gold"
        RECORD = "record"  # a proven author's, outside the sample

    assignment = models.OneToOneField(Assignment, models.PROTECT, related_name="submission")
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+", db_index=False)
    task = models.ForeignKey(Task, models.PROTECT, related_name="submissions")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    input = models.TextField()
    output = models.TextField()
    dismissed = models.JSONField(default=list)  # the ids of warnings
    proposed_key = models.BinaryField(null=True)  # of a proposal's input, unless given up
    submitted_at = models.DateTimeField(default=timezone.now)

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    judge = models.CharField(max_length=10, choices=Judge)
    risk = models.FloatField(null=True)  # that it is wrong; none until triage. Secret, like `judge`
    flag = models.TextField(blank=True)  # what a model found odd in it, for reviewers only
    due_at = models.DateTimeField(null=True)  # when it is next settled without anyone's help
    edit = models.TextField(blank=True)  # a reviewer's version of the output
    reason = models.TextField(blank=True)
    decided_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", db_index=False
    )
    appeal = models.TextField(blank=True)
    is_spam = models.BooleanField(default=False)
    keeps_pay = models.BooleanField(default=False)  # past the deadline, paid out, or proved right
    change = models.ForeignKey(  # by which it entered the dataset
        Change, models.DO_NOTHING, null=True, related_name="+", db_index=False
    )

    class Meta:
        indexes = [
            models.Index(fields=["author", "dataset", "submitted_at"], name="submission_by_author"),
            models.Index(fields=["dataset", "status", "author"], name="submission_by_status"),
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="due"),
            models.Index(
                fields=["dataset", "id"], condition=Q(status="waiting", risk=None), name="untriaged"
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["proposed_key"],
                condition=Q(proposed_key__isnull=False),
                name="proposed_once",
            )
        ]

    @property
    def best_output(self) -> str:
        return self.edit or self.output

    @property
    def shown_edit(self) -> str:
        """For its author. A correction of gold would be the gold answer."""
        return "" if self.task.is_gold else self.edit

    @cached_property
    def past_reviews(self) -> list[Review]:
        return list(self.reviews.all())

    @cached_property
    def sent_back(self) -> Review | None:
        return self.reviews.filter(decision=Review.Decision.RETURN).last()

    @property
    def is_paid(self) -> bool:
        return self.keeps_pay or self.status in (self.Status.APPROVED, self.Status.OUTVOTED)

    @property
    def may_be_appealed(self) -> bool:
        is_in_time = self.due_at is not None and timezone.now() < self.due_at
        return self.status == self.Status.REJECTED and is_in_time and not self.appeal


class Review(models.Model):
    class Decision(models.TextChoices):
        APPROVE = "approve"
        REJECT = "reject"
        RETURN = "return", "Send back"

    assignment = models.OneToOneField(Assignment, models.PROTECT, related_name="review")
    submission = models.ForeignKey(Submission, models.PROTECT, null=True, related_name="reviews")
    decision = models.CharField(max_length=10, choices=Decision)
    reason = models.TextField(blank=True)
    seen = models.TextField(blank=True)  # the output that was sent back, to compare its fix with
    edit = models.TextField(blank=True)  # the reviewer's output, where it differs
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def approves(self) -> bool:
        return self.decision == self.Decision.APPROVE
