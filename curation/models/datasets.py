from django.core.validators import MaxLengthValidator, RegexValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from curation.kinds import TRAITS, Kind, Traits
from curation.splits import Split
from curation.text import fingerprint


class Role(models.TextChoices):
    """Each may do all that those before it may."""

    CONTRIBUTOR = "contributor"
    REVIEWER = "reviewer"
    OWNER = "owner"


class Counted(models.Model):
    """Examples by split and status. Kept with each change, so that no page has to count them."""

    counts = models.JSONField(default=dict)

    class Meta:
        abstract = True

    def count(self, status: str) -> int:
        return sum(by_status.get(status, 0) for by_status in self.counts.values())

    @property
    def accepted(self) -> int:
        return self.count("accepted")

    @property
    def unlabelled(self) -> int:
        return self.count("unlabelled")

    @property
    def accepted_by_split(self) -> dict[str, int]:
        return {split: self.counts.get(split, {}).get("accepted", 0) for split in Split.values}


class Dataset(Counted):
    slug = models.CharField(
        max_length=60,
        unique=True,
        validators=[
            RegexValidator(
                r"\A[a-z0-9][a-z0-9_-]*\Z",
                "A dataset's short name is made of letters a-z, digits, - and _.",
            )
        ],
    )
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PAIRS)
    guidelines = models.TextField(
        blank=True,
        validators=[MaxLengthValidator(100_000)],
        help_text="Shown beside every task. Markdown works.",
    )
    licence = models.CharField(
        max_length=100, blank=True, help_text="For the data card, such as cc-by-4.0."
    )
    is_open = models.BooleanField(default=False, help_text="Anyone may sign up to contribute.")
    is_draft = models.BooleanField(default=False)  # unseen until the import that made it succeeds
    head = models.PositiveBigIntegerField(default=0)  # the number of the latest change
    revised = models.PositiveBigIntegerField(default=0)  # how often accepted examples have changed
    created_at = models.DateTimeField(default=timezone.now)

    role = ""  # of the person it was fetched for; see curation.access

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("overview", args=[self.slug])

    @property
    def traits(self) -> Traits:
        return TRAITS[self.kind]

    def key_of(self, text: str) -> bytes:
        return fingerprint(text, salt=self.slug)

    def allows(self, role: str) -> bool:
        return role in Role.values[: Role.values.index(self.role) + 1]


class Membership(models.Model):
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=12, choices=Role, default=Role.CONTRIBUTOR)
    is_self_joined = models.BooleanField(default=False)  # by open sign-up: nobody chose them
    invitation = models.ForeignKey("Invitation", models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "user"], name="one_role_each")]
