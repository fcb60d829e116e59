from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet, Subquery, Sum
from django.utils import timezone

from accounts.models import User
from curation.models import Dataset
from payments.models import Account, Line, Payout, PayoutDetails, Transfer
from payments.money import parse_amount, smallest_coin
from payments.queries.sums import signed_sum

DEFAULT_MINIMUM = "1.00"
RECENTLY = timedelta(days=3)


@dataclass
class Preview:
    through: int
    lines: list[Line] = field(default_factory=list)  # not saved
    below_minimum: list[Line] = field(default_factory=list)
    without_details: list[Line] = field(default_factory=list)
    redirected: list[User] = field(default_factory=list)  # replaced their details just now

    @property
    def total(self) -> int:
        return sum(line.amount for line in self.lines)


def details_of(user: User) -> PayoutDetails | None:
    return PayoutDetails.objects.filter(user=user, is_current=True).first()


def details_log(user: User) -> QuerySet[PayoutDetails]:
    return PayoutDetails.objects.filter(user=user).order_by("-pk")


def datasets_paying(user: User) -> QuerySet[Dataset]:
    """Those that have paid this person or might, in the order in which to lock them."""
    paid = Q(pk__in=Account.objects.filter(user=user).values("dataset"))
    return Dataset.objects.filter(paid | Q(pk__in=user.memberships.values("dataset"))).order_by(
        "pk"
    )


def last_transfer_in(dataset: Dataset) -> int:
    return int(Transfer.objects.filter(dataset=dataset).aggregate(pk=Max("pk", default=0))["pk"])


def preview(
    dataset: Dataset,
    through: int | None = None,
    *,
    minimum: str = DEFAULT_MINIMUM,
    without_details: bool = False,
) -> Preview:
    """Each balance as it stood after that transfer, unless it has fallen since."""
    least = max(parse_amount(minimum, "The minimum"), smallest_coin())
    found = Preview(last_transfer_in(dataset) if through is None else through)
    later = Transfer.objects.filter(dataset=dataset, user=OuterRef("user"), pk__gt=found.through)
    growth = later.values("user").annotate(sum=signed_sum(Transfer.OWES)).values("sum")
    accounts = Account.objects.filter(dataset=dataset, kind=Account.Kind.OWED, balance__gt=0)
    theirs = PayoutDetails.objects.filter(user__in=accounts.values("user"), is_current=True)
    current = {details.user_id: details for details in theirs}
    redirected = set(_replacements(timezone.now()).values_list("pk", flat=True))

    for account in accounts.select_related("user").annotate(growth=Subquery(growth)):
        balance = account.balance - max(account.growth or 0, 0)
        carried, details = balance % smallest_coin(), current.get(account.user_id or 0)
        line = Line(user=account.user, details=details, amount=balance - carried, carried=carried)
        if line.amount < least:
            found.below_minimum.append(line)
        elif details is None and not without_details:
            found.without_details.append(line)
        else:
            found.lines.append(line)
            if details and details.pk in redirected:
                found.redirected.append(line.user)
    found.lines.sort(key=lambda line: (-line.amount, line.user_id))
    return found


def redirected_in(payout: Payout) -> list[User]:
    """As in its preview, and also those who replaced their details between that and the freeze."""
    lines = lines_in(payout).filter(state=Line.State.FROZEN)
    return [line.user for line in lines.filter(details__in=_replacements(payout.created_at))]


def _replacements(at: datetime) -> QuerySet[PayoutDetails]:
    earlier = PayoutDetails.objects.filter(user=OuterRef("user"), pk__lt=OuterRef("pk"))
    return PayoutDetails.objects.filter(Exists(earlier), created_at__gt=at - RECENTLY)


def payouts_of(dataset: Dataset) -> QuerySet[Payout]:
    """The latest first, each with its `people`, and its amount in all and in each state."""
    amounts = {
        state: Sum("lines__amount", filter=Q(lines__state=state), default=0)
        for state in Line.State.values
    }
    payouts = Payout.objects.filter(dataset=dataset).select_related("dataset", "author")
    totals = payouts.annotate(people=Count("lines"), total=Sum("lines__amount"), **amounts)
    return totals.order_by("-pk")


def lines_in(payout: Payout) -> QuerySet[Line]:
    return payout.lines.select_related("user", "details").order_by("pk")
