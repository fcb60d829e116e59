"""Where a run goes wrong."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from django.core.exceptions import ValidationError

from curation.models import Tag
from curation.shares import wilson_interval
from curation.splits import Split
from trainer.engine.figures import FEWEST_TO_PUBLISH, bootstrap_interval
from trainer.figures import Figure
from trainer.insight.comparison import Comparison
from trainer.insight.diagnosis import Finding, diagnose
from trainer.insight.records import Answered, answers_of
from trainer.models import Run

LENGTH_GROUPS = 5
MOST_TAGS = 20


@dataclass(frozen=True)
class Group:
    name: str
    figure: Figure


@dataclass(frozen=True)
class Insight:
    diagnosis: list[Finding]
    by_length: list[Group]
    by_tag: list[Group]
    mistakes: list[Answered]  # the worst first


def insight_into(run: Run) -> Insight:
    answers, measure = answers_of(run), run.dataset.traits.measure

    def groups(scores: dict[str, list[float]]) -> list[Group]:
        return [Group(name, _figure(each, measure)) for name, each in scores.items()]

    mistakes = sorted((a for a in answers if a.score < 1), key=lambda a: (a.score, len(a.input)))
    return Insight(
        diagnose(run), groups(_by_length(answers)), groups(_by_tag(run, answers)), mistakes
    )


def compare(one: Run, other: Run) -> Comparison:
    if one == other or one.reverse != other.reverse:
        raise ValidationError("Compare two different runs of the same direction.")
    earlier, later = sorted([one, other], key=lambda run: run.number)
    predictions = {answer.input: answer.prediction for answer in answers_of(earlier)}
    return Comparison.of(earlier, predictions, later, answers_of(later))


def _figure(scores: Sequence[float], measure: str) -> Figure:
    n = len(scores)
    if n < FEWEST_TO_PUBLISH:
        return Figure("validation", measure, n, None, None, {})
    mean = fmean(scores)
    interval = wilson_interval(mean, n) if measure == "accuracy" else bootstrap_interval(scores)
    return Figure("validation", measure, n, mean, interval, {})


def _by_length(answers: Sequence[Answered]) -> dict[str, list[float]]:
    """Groups of about one size. Inputs of one length stay together."""
    size = max(FEWEST_TO_PUBLISH, len(answers) // LENGTH_GROUPS)
    groups: list[list[tuple[int, float]]] = []
    for length, score in sorted((len(answer.input), answer.score) for answer in answers):
        if not groups or (len(groups[-1]) >= size and length > groups[-1][-1][0]):
            groups.append([])
        groups[-1].append((length, score))
    if len(groups) > 1 and len(groups[-1]) < FEWEST_TO_PUBLISH:
        groups[-2:] = [groups[-2] + groups[-1]]
    return {
        "–".join(f"{end:,}" for end in sorted({group[0][0], group[-1][0]})): [s for _, s in group]
        for group in groups
    }


def _by_tag(run: Run, answers: Sequence[Answered]) -> dict[str, list[float]]:
    """By the tags as they are now, the commonest first."""
    score_of, scores = {answer.id: answer.score for answer in answers}, defaultdict(list)
    tags = Tag.objects.filter(dataset=run.dataset, example__split=Split.VALIDATION)
    for example_id, name in tags.order_by("name").values_list("example_id", "name"):
        if example_id in score_of:
            scores[name].append(score_of[example_id])
    return dict(sorted(scores.items(), key=lambda each: -len(each[1]))[:MOST_TAGS])
