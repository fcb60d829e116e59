"""What happens to payout details when an account changes hands."""

from accounts.models import User
from payments.models import Line, PayoutDetails


def void_details(user: User) -> None:
    """A stranger may have set them. A payout that is already frozen keeps its address."""
    theirs = PayoutDetails.objects.filter(user=user)
    in_payouts = Line.objects.filter(user=user, details__isnull=False).values("details")
    theirs.exclude(pk__in=in_payouts).delete()
    theirs.update(is_current=False)
