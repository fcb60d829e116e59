from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from curation.models import Dataset
from curation.shares import Share
from curation.splits import Split
from labeling.models import Audit, Task

FEWEST_TO_ESTIMATE = 10


@dataclass(frozen=True)
class Findings:
    audit: Audit
    wrong: Share
    wrong_by_split: dict[str, Share]
    unconfirmed: int  # counted as wrong until a second reviewer says otherwise


def latest_findings(dataset: Dataset) -> Findings | None:
    audit = Audit.objects.filter(dataset=dataset).last()
    if audit is None:
        return None
    judged = audit.tasks.filter(is_wrong__isnull=False)
    rows = judged.values_list("example__split").annotate(
        wrong=Count("pk", filter=Q(is_wrong=True)), n=Count("pk")
    )
    by_split = dict.fromkeys(Split.values, Share(0, 0))
    by_split |= {split: Share(wrong, n) for split, wrong, n in rows}
    shares = by_split.values()
    overall = Share(sum(share.count for share in shares), sum(share.n for share in shares))
    return Findings(audit, overall, by_split, judged.exclude(state=Task.State.DONE).count())


def found_wrong_by_audit(dataset: Dataset) -> QuerySet[Task, int]:
    """The ids of those examples."""
    return Task.objects.filter(audit__dataset=dataset, is_wrong=True).values_list(
        "example", flat=True
    )
