"""Back-test: from each run of a growing dataset, forecast the accuracy that each later run had."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from statistics import median

from benchmarks.labels.project import Project, accuracy_of
from benchmarks.labels.sets import VALIDATION, Known, arguments
from trainer.steering.forecast import FEWEST_RUNS, CannotTell, Estimate, Point, more_examples

SIZES = (50, 100, 150, 200, 300, 450, 700, 1000)

Trial = tuple[Estimate | None, int]  # the forecast, and the further examples that it took


def curve_of(known: Known, seed: int) -> list[Point]:
    project, rows, curve = Project(known, "curve", seed), known.shuffled(seed), []
    for start, end in pairwise((0, *SIZES)):
        project.add(rows[start:end])
        curve.append(Point(project.labels, accuracy_of(project.train(), "validation"), VALIDATION))
    return curve


def trials(curve: Sequence[Point]) -> Iterator[Trial]:
    """A later run counts if it was the first to be so accurate."""
    for now, later in combinations(range(FEWEST_RUNS - 1, len(curve)), 2):
        if curve[later].accuracy > max(point.accuracy for point in curve[:later]):
            try:
                estimate = more_examples(curve[: now + 1], curve[later].accuracy)
            except CannotTell:
                estimate = None
            yield estimate, curve[later].examples - curve[now].examples


def show(title: str, found: Sequence[Trial]) -> None:
    told = [(estimate, took) for estimate, took in found if estimate]
    inside = sum(one.least <= took <= (one.most or took) for one, took in told)
    ratios = [one.likely / took for one, took in told] or [float("nan")]
    print(
        f"{title}: {len(found)} asked, {len(told)} answered, {inside} in range, "
        f"{sum(one.most is None for one, _ in told)} without an upper end; forecast over actual "
        f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})",
        flush=True,
    )


def main() -> None:
    sets, seeds = arguments(__doc__, seeds=[0])
    every = []
    for known in sets:
        for seed in seeds:
            curve = curve_of(known, seed)
            every += (found := list(trials(curve)))
            show(f"{known.name}, seed {seed}, {[point.accuracy for point in curve]}", found)
    show("all", every)


if __name__ == "__main__":
    main()
