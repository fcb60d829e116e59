from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from curation.models.datasets import Dataset
from curation.models.examples import Change
from curation.splits import Split
from jobs.models import Job


class Import(models.Model):
    TALLIES = ("added", "tasks", "duplicate", "conflicting", "refused", "split_kept", "amended")

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="imports")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to="uploads", blank=True)  # kept until it has been imported
    created_at = models.DateTimeField(default=timezone.now)

    read_options = models.JSONField(default=dict)  # curation.formats.records.ReadOptions
    split = models.CharField(max_length=10, choices=Split, blank=True)  # for rows that name none
    skip_refused = models.BooleanField(default=False)
    dry_run = models.BooleanField(default=False)

    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    change = models.OneToOneField(Change, models.PROTECT, null=True, related_name="+")
    undo = models.OneToOneField(Change, models.PROTECT, null=True, related_name="+")

    added = models.PositiveIntegerField(default=0)  # examples with an output
    tasks = models.PositiveIntegerField(default=0)  # inputs without one
    duplicate = models.PositiveIntegerField(default=0)
    conflicting = models.PositiveIntegerField(default=0)
    refused = models.PositiveIntegerField(default=0)
    split_kept = models.PositiveIntegerField(default=0)  # rows that name another split than it has
    amended = models.PositiveIntegerField(default=0)  # examples that got only other metadata
    refusals = models.JSONField(default=list)  # the first few: {"line", "reason"}
    builds_on = models.JSONField(default=list)  # the changes whose examples its rows repeat

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.dataset.slug, self.pk])

    @property
    def state(self) -> str:
        if self.undo_id:
            return "undone"
        if self.job is None:
            return "uploaded"
        return "checked" if self.dry_run and self.job.state == Job.State.DONE else self.job.state
