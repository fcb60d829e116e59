"""What the labels and the money have bought, and what more would buy."""

import math
from dataclasses import dataclass

from django.db.models import QuerySet

from curation.models import Dataset
from curation.splits import Split
from labeling.models import Submission
from labeling.queries.quality import policy_of
from labeling.queries.relabels import Outcome, last_relabel, outcome_of
from payments.queries import spent_by, terms_of
from trainer.figures import Figure, format_share, headline
from trainer.models import Run
from trainer.queries import plan_of, published_runs
from trainer.steering.forecast import CannotTell, Estimate, Point, more_examples

MOST_RUNS = 500
TARGETS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99)
FEWEST_TO_PRICE = 20  # paid examples
LATEST_RELABELS = 30
FEWEST_CHECKED = 20
WORTH_CHECKING = 0.1  # the share that turns out wrong
FRUITLESS_CUT = 5


@dataclass(frozen=True)
class Measured:
    run: Run

    @property
    def examples(self) -> int:
        return int((self.run.result or {})["trained_on"])

    @property
    def validation(self) -> Figure:
        return headline(self.run)[0]


@dataclass(frozen=True)
class Forecast:
    curve: list[Measured]
    target: float
    goal: str  # the target, as people read it
    examples: Estimate | None = None
    cost: Estimate | None = None
    cannot_tell: str = ""

    @property
    def latest(self) -> Figure:
        return self.curve[-1].validation


@dataclass(frozen=True)
class Round:
    """The relabel tasks that one run sent."""

    before: Measured
    outcome: Outcome
    after: Measured | None  # the first run that has all its corrections so far


def learning_curve(dataset: Dataset) -> list[Measured]:
    """Oldest first. Only runs like the latest, since another effort is another curve."""
    runs = list(published_runs(dataset).defer("curve")[:MOST_RUNS])
    like = [r for r in runs if (r.effort, r.pretrained) == (runs[0].effort, runs[0].pretrained)]
    return [one for one in map(Measured, reversed(like)) if one.validation.value is not None]


def forecast(dataset: Dataset, target: float | None = None) -> Forecast:
    """On validation. The default target is the next round figure."""
    curve = learning_curve(dataset)
    points = [Point(one.examples, one.validation.value or 0, one.validation.n) for one in curve]
    reached = points[-1].accuracy if points else 0.9
    target = target or next((each for each in TARGETS if each > reached), TARGETS[-1])
    goal = format_share(target, dataset.traits.measure).replace(".0", "")
    try:
        examples = more_examples(points, target).scaled(_roughly)
    except CannotTell as cause:
        return Forecast(curve, target, goal, cannot_tell=str(cause))
    price = _price_of_an_example(dataset)
    cost = examples.scaled(lambda count: _roughly(count * price)) if price else None
    return Forecast(curve, target, goal, examples, cost)


def relabels_worth_sending(dataset: Dataset) -> int:
    """The owner's cap, or a part of it while the doubted labels keep turning out right."""
    most = plan_of(dataset).most_relabels
    wrong = outcome_of(dataset, last=last_relabel(dataset), count=LATEST_RELABELS).wrong
    is_fruitless = wrong.n >= FEWEST_CHECKED and wrong.count < WORTH_CHECKING * wrong.n
    return math.ceil(most / FRUITLESS_CUT) if is_fruitless else most


def relabeling_runs(dataset: Dataset) -> QuerySet[Run]:
    return published_runs(dataset).filter(relabels__gt=0).defer("curve")


def relabel_round(run: Run) -> Round:
    outcome = outcome_of(run.dataset, last=run.last_relabel, count=run.relabels)
    after = None
    if outcome.last_change:
        after = published_runs(run.dataset).filter(snapshot__number__gte=outcome.last_change).last()
    return Round(Measured(run), outcome, Measured(after) if after else None)


def _price_of_an_example(dataset: Dataset) -> int:
    """All that was spent for each paid training example, or else the price with its reviews."""
    bought = Submission.objects.filter(
        dataset=dataset, status=Submission.Status.APPROVED, change__isnull=False
    ).exclude(task__kind="relabel")
    if (count := bought.filter(task__example__split=Split.TRAIN).count()) >= FEWEST_TO_PRICE:
        return spent_by(dataset) // count
    terms, policy = terms_of(dataset), policy_of(dataset)
    reviews = policy.reviews * terms.price("review", "") if policy.overlap == 1 else 0
    return policy.majority * terms.price("answer", "") + reviews


def _roughly(number: int) -> int:
    return round(number, 2 - len(str(number)))
