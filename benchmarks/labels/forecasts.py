"""Back-test: forecast from each run of a learning curve, and see what the later runs took."""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from pathlib import Path
from statistics import quantiles
from typing import NamedTuple

from benchmarks.labels.sets import VALIDATION
from trainer.steering.forecast import FEWEST_RUNS, CannotTell, Estimate, Point, more_examples

ERRORS_CUT = (0.1, 0.25, 0.4)  # the targets: so much fewer errors than at the forecast


class Trial(NamedTuple):
    estimate: Estimate | None  # none: it could not tell
    took: float  # more examples, to the target or else to the end of the curve
    is_reached: bool

    @property
    def is_in_range(self) -> bool | None:
        """None: the curve ends too soon to say."""
        if not self.estimate:
            return None
        if self.estimate.most and self.took > self.estimate.most:
            return False
        return self.took >= self.estimate.least if self.is_reached else None


def trials(curve: Sequence[Point]) -> Iterator[Trial]:
    for now, cut in product(range(FEWEST_RUNS - 1, len(curve) - 1), ERRORS_CUT):
        target = 1 - (1 - cut) * (1 - curve[now].accuracy)
        if (target - curve[now].accuracy) * VALIDATION < 1:
            continue  # not even one more right answer
        try:
            estimate = more_examples(curve[: now + 1], target)
        except CannotTell:
            estimate = None
        reached = first_reached(curve[now:], target)
        took = (reached or curve[-1].examples) - curve[now].examples
        yield Trial(estimate, took, reached is not None)


def first_reached(curve: Sequence[Point], target: float) -> float | None:
    """In examples, with a straight line between two runs."""
    for before, after in pairwise(curve):
        if after.accuracy >= target:
            way = (target - before.accuracy) / (after.accuracy - before.accuracy)
            return before.examples + way * (after.examples - before.examples)
    return None


def show(title: str, found: Sequence[Trial]) -> None:
    told = [trial for trial in found if trial.estimate]
    decided = [trial.is_in_range for trial in told if trial.is_in_range is not None]
    ratios = [t.estimate.likely / t.took for t in told if t.estimate and t.is_reached]
    spread = ", ".join(f"{each:.2f}" for each in quantiles(ratios)) if len(ratios) > 1 else "none"
    print(
        f"{title}: {len(found)} asked, {len(told)} answered, "
        f"{sum(t.estimate.most is None for t in told if t.estimate)} with no upper end, "
        f"{sum(decided)} of {len(decided)} in range; quartiles of forecast over actual: {spread}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("curves", type=Path, help="from `half_the_pay --curves`")
    found = defaultdict(list)
    for row in map(json.loads, parser.parse_args().curves.read_text().splitlines()):
        curve = [Point(examples, accuracy, VALIDATION) for examples, accuracy in row["points"]]
        for group in ("all", row["order"], row["set"]):
            found[group] += trials(curve)
    for group, each in found.items():
        show(group, each)


if __name__ == "__main__":
    main()
