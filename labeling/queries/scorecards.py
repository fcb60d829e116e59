from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q, QuerySet

from curation.models import Dataset, Role
from curation.shares import Share
from labeling.models import Assignment, Standing

# For each figure: the work that it is a share of, and what counts in favour.
FIGURES = {
    "accepted": (
        Q(task__is_gold=False, submission__status__in=["approved", "outvoted", "rejected"]),
        Q(submission__status="approved"),
    ),
    "approved": (Q(task__is_gold=False, review__isnull=False), Q(review__decision="approve")),
    "gold": (Q(task__is_gold=True, is_right__isnull=False), Q(is_right=True)),
    "agreement": (Q(agreed__isnull=False), Q(agreed=True)),
}


@dataclass(frozen=True)
class Scorecard:
    standing: Standing
    waiting: int
    acceptance: Share  # of a contributor's answers, or of what a reviewer has decided
    gold: Share
    agreement: Share


def standings_in(dataset: Dataset) -> QuerySet[Standing]:
    return Standing.objects.filter(dataset=dataset).select_related("user")


def scorecards(dataset: Dataset, standings: Iterable[Standing]) -> list[Scorecard]:
    standings = list(standings)
    counts = {"waiting": Count("pk", filter=Q(submission__status="waiting"))}
    for name, (among, in_favour) in FIGURES.items():
        counts[name] = Count("pk", filter=among & in_favour)
        counts[f"{name}_n"] = Count("pk", filter=among)
    work = Assignment.objects.filter(dataset=dataset, user__in=[one.user_id for one in standings])
    rows: dict[tuple[int, str], Any] = {
        (row["user"], row["role"]): row for row in work.values("user", "role").annotate(**counts)
    }

    def scorecard(standing: Standing) -> Scorecard:
        row = rows.get((standing.user_id, standing.role), dict.fromkeys(counts, 0))
        acceptance = "approved" if standing.role == Role.REVIEWER else "accepted"
        shares = (Share(row[name], row[f"{name}_n"]) for name in (acceptance, "gold", "agreement"))
        return Scorecard(standing, row["waiting"], *shares)

    return list(map(scorecard, standings))
