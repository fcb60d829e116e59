from datetime import timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import Attempt


def count_attempt(what: str, *, most_an_hour: int, refusal: str) -> Attempt:
    """Call it outside a transaction, or an attempt that fails is not counted."""
    Attempt.objects.filter(made_at__lt=timezone.now() - timedelta(hours=1)).delete()
    attempt = Attempt.objects.create(
        key=salted_hmac("attempt", what, algorithm="sha256").hexdigest()
    )
    if Attempt.objects.filter(key=attempt.key).count() > most_an_hour:
        attempt.delete()
        raise ValidationError(f"{refusal} Try again in an hour.", code="conflict")
    return attempt
