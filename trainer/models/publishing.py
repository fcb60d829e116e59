import uuid
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from curation.models import Dataset


def validate_webhook(url: str) -> None:
    """Django's URL check would refuse a bare host name, such as a container's."""
    try:
        parts = urlsplit(url)
        is_plain = url.isascii() and url.isprintable() and " " not in url
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if is_plain and is_whole and "@" not in parts.netloc:
            return
    except ValueError:
        pass
    raise ValidationError("Write it like https://example.com/hook: in ASCII, with no password.")


class Publication(models.Model):
    """Who learns of a dataset's results."""

    class Mail(models.TextChoices):
        ALWAYS = "always", "When a run finishes or fails"
        FAILED = "failed", "Only when a run fails"
        NEVER = "never"

    SETTINGS = ("is_public", "shows_examples", "shows_people", "mail", "webhook_url")

    dataset = models.OneToOneField(Dataset, models.PROTECT, related_name="publication")
    is_public = models.BooleanField(
        "make the results page public",
        default=False,
        help_text="Anyone can then see the dataset's name, size and figures, and use the badge.",
    )
    shows_examples = models.BooleanField("show ten training examples on it", default=False)
    shows_people = models.BooleanField("credit contributors on it, by pseudonym", default=False)
    mail = models.CharField("e-mail the owners", max_length=10, choices=Mail, default=Mail.ALWAYS)
    webhook_url = models.CharField(
        "webhook",
        max_length=1000,
        blank=True,
        validators=[validate_webhook],
        help_text="Gets a signed POST when a run finishes or fails.",
    )
    webhook_secret = models.CharField(max_length=60, blank=True)


class Delivery(models.Model):
    """One message to the webhook, and how its latest attempt went."""

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="deliveries")
    message_id = models.UUIDField(default=uuid.uuid4)  # the same in every attempt
    event = models.CharField(max_length=20)
    body = models.TextField()
    attempts = models.PositiveIntegerField(default=0)
    outcome = models.TextField(blank=True)
    is_delivered = models.BooleanField(default=False)
    due_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)  # none: over
    created_at = models.DateTimeField(default=timezone.now)
