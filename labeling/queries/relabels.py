"""What a relabel task shows, and what came of a batch of them."""

from dataclasses import dataclass

from django.db.models import Count, Max

from curation.models import Dataset
from curation.shares import Share
from curation.text import same
from labeling.models import UNFINISHED, Submission, Task
from labeling.queries.backlog import relabels_of
from labeling.queries.quality import policy_of


@dataclass(frozen=True)
class Outcome:
    waiting: int
    wrong: Share  # of those that were checked
    last_change: int | None  # the number of the latest correction


def suggestion_for(task: Task) -> str | None:
    label = task.current_output
    if label is None or not task.example or not policy_of(task.dataset).shows_suggestions:
        return None
    suggestion = task.example.suggestion
    return suggestion if suggestion and not same(suggestion, label) else None


def last_relabel(dataset: Dataset) -> int:
    return int(relabels_of(dataset).aggregate(last=Max("id", default=0))["last"])


def outcome_of(dataset: Dataset, *, last: int, count: int) -> Outcome:
    """Of so many relabel tasks, up to the one with that id."""
    batch = relabels_of(dataset).filter(pk__lte=last).order_by("-id")[:count]
    states = dict(batch.values_list("id", "state"))
    corrections = Submission.objects.filter(
        task__in=states, status=Submission.Status.APPROVED, change__isnull=False
    ).aggregate(count=Count("task", distinct=True), last=Max("change__number"))
    checked = sum(state == Task.State.DONE for state in states.values())
    waiting = sum(state in UNFINISHED for state in states.values())
    return Outcome(waiting, Share(corrections["count"], checked), corrections["last"])
