"""500 labels in random order, all reviewed, against Teachset's choices on half of that pay."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.labels.project import Project, accuracy_of
from benchmarks.labels.sets import Known, parser_for, sets_of
from curation.models import Example
from labeling.actions.policy import set_policy, vouch_for
from labeling.models import Exemplar, Review
from payments.actions import set_terms
from payments.money import MILLION, format_amount
from trainer.actions import set_plan

EARLY_RUNS = (50, 100, 150, 200)  # labels; a dataset retrains after 50 changes by default
LATER_RUNS = (0.5, 0.75, 1)  # shares of the labels at random, and of their pay
LABELS = 500
GOLD = 50


class Stage(NamedTuple):
    """A run, and what had been bought by then."""

    test: float
    validation: float
    pay: float
    labels: float
    wrong_labels: float
    reviews: float
    input_characters: float


def at_random(known: Known, seed: int) -> Iterator[Stage]:
    project = Project(known, "random", seed)
    set_policy(project.dataset, tolerated_error=0)
    set_plan(project.dataset, ranks_inputs=False)
    project.add_inputs(known.shuffled(seed)[:LABELS])
    for labels in (*EARLY_RUNS, *(share * LABELS for share in LATER_RUNS)):
        project.work(until=labels)
        yield trained(project)


def steered(known: Known, seed: int, pay: float) -> Iterator[Stage]:
    project = Project(known, "steered", seed)
    gold = [project.dataset.key_of(row["input"]) for row in known.validation[:GOLD]]
    vouch_for(project.dataset, Example.objects.filter(key__in=gold), Exemplar.Use.GOLD)
    project.add_inputs(known.shuffled(seed))
    for labels in EARLY_RUNS:
        project.work(until=labels)
        yield trained(project)
    for share in LATER_RUNS:
        set_terms(project.dataset, budget=format_amount(int(share * pay * 100) * MILLION // 100))
        project.work()
        yield trained(project)


def trained(project: Project) -> Stage:
    run, labels = project.train(), project.training_labels()
    return Stage(
        test=100 * accuracy_of(run),
        validation=100 * accuracy_of(run, "validation"),
        pay=run.spent / MILLION,
        labels=len(labels),
        wrong_labels=project.count_wrong_labels(),
        reviews=Review.objects.filter(assignment__dataset=project.dataset).count(),
        input_characters=sum(map(len, labels)),
    )


def show(title: str, curves: Sequence[Sequence[Stage]]) -> None:
    """The mean of these curves, at each of their later runs."""
    for place, share in enumerate(LATER_RUNS, start=len(EARLY_RUNS)):
        means = map(fmean, zip(*(curve[place] for curve in curves), strict=True))
        figures = (f"{name} {mean:.2f}" for name, mean in zip(Stage._fields, means, strict=True))
        print(f"{title}, {share:.0%} of the pay: {', '.join(figures)}", flush=True)


def keep(file: Path, name: str, order: str, curve: Sequence[Stage]) -> None:
    points = [(stage.labels, stage.validation / 100) for stage in curve]
    with file.open("a") as lines:
        print(json.dumps({"set": name, "order": order, "points": points}), file=lines)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument(
        "--curves", type=Path, help="add the learning curves to it, for a back-test"
    )
    options = parser.parse_args()
    for known in sets_of(options):
        curves: dict[str, list[list[Stage]]] = {"random": [], "steered": []}
        for seed in options.seeds:
            curves["random"].append(baseline := list(at_random(known, seed)))
            curves["steered"].append(list(steered(known, seed, baseline[-1].pay)))
            for order, each in curves.items():
                show(f"{known.name}, seed {seed}, {order}", each[-1:])
                if options.curves:
                    keep(options.curves, known.name, order, each[-1])
        for order, each in curves.items():
            show(f"{known.name}, mean, {order}", each)


if __name__ == "__main__":
    main()
