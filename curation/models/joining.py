import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from curation.models.datasets import Dataset, Role


def new_code() -> str:
    return secrets.token_hex(16)


class Invitation(models.Model):
    """A link that gives a role to whoever holds it. Revoking it makes it expire at once."""

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="invitations")
    code = models.CharField(max_length=32, unique=True, default=new_code)
    role = models.CharField(max_length=12, choices=Role)
    is_single_use = models.BooleanField()
    uses = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    @property
    def link(self) -> str:
        return settings.SITE_URL + reverse("invitation", args=[self.code])


class Removal(models.Model):
    """When someone last lost a role. Neither open sign-up nor an older link gives it back."""

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="removals")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    removed_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "user"], name="one_removal_each")]
