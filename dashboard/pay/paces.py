"""How long each kind of task takes, and what it would have to pay."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import mean, median

from django.db.models import BooleanField, ExpressionWrapper

from curation.models import Dataset, Role
from dashboard.pay.hourly import HOUR, IS_PAID, decided_work
from payments.models import Terms
from payments.money import rounded

RATE_OF = {
    "answer": "rate",
    "propose": "propose_rate",
    "relabel": "relabel_rate",
    "review": "review_rate",
}
SAMPLE = 5000  # of the dataset's latest tasks
FEWEST_TASKS = 10


@dataclass(frozen=True)
class Pace:
    """That of the middle person, so that one slow or tireless person cannot move it."""

    kind: str
    tasks: int
    seconds: float  # for a task
    seconds_per_paid: float | None  # with the time lost on rejected tasks
    price: int  # what those tasks paid on average, with any extra for length
    base: int  # today's price, without that extra
    is_by_length: bool
    suggested: int | None

    @property
    def setting(self) -> str:
        return RATE_OF[self.kind]

    @property
    def rate(self) -> int | None:
        return rounded(round(self.price * HOUR / time)) if (time := self.seconds_per_paid) else None


def paces_in(dataset: Dataset, terms: Terms) -> list[Pace]:
    work = decided_work(dataset).filter(seconds__gt=0).order_by("-expires_at")  # which is indexed
    is_paid = ExpressionWrapper(IS_PAID, BooleanField())
    rows = work.values_list("role", "task__kind", "user", "seconds", "price", is_paid)[:SAMPLE]
    done: dict[str, dict[int, list[tuple[float, int, bool]]]] = {}
    for role, kind, user, seconds, price, was_paid in rows:
        by_person = done.setdefault("review" if role == Role.REVIEWER else kind, defaultdict(list))
        by_person[user].append((seconds, price, bool(was_paid)))
    return [_pace(kind, list(done[kind].values()), terms) for kind in RATE_OF if kind in done]


def _pace(kind: str, people: list[list[tuple[float, int, bool]]], terms: Terms) -> Pace:
    usual, per_paid = [], []
    for tasks in people:
        seconds, _, paid = zip(*tasks, strict=True)
        usual.append(median(seconds))
        if any(paid):
            per_paid.append(sum(seconds) / sum(paid))
    prices = [price for tasks in people for _, price, _ in tasks]
    time = median(per_paid) if per_paid else None
    suggested = None
    if time and terms.hourly_target and len(prices) >= FEWEST_TASKS:
        suggested = rounded(round(terms.hourly_target * time / HOUR))
    base, price = terms.price(kind, ""), rounded(round(mean(prices)))
    is_by_length = terms.price(kind, " " * 1000) > base
    return Pace(kind, len(prices), median(usual), time, price, base, is_by_length, suggested)
