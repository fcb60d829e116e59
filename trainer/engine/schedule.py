"""The learning rate: a short warm-up, a plateau, then a straight line down to nothing."""

from typing import NamedTuple

LONGEST_WARM_UP = 30
COOLING_SHARE = 0.7


class Schedule(NamedTuple):
    warming: int
    cooling: int
    last_step: int

    @classmethod
    def of(cls, steps: int) -> Schedule:
        warming = min(LONGEST_WARM_UP, steps // 10 + 1)
        return cls(warming, round(COOLING_SHARE * steps), steps)

    def height(self, step: int) -> float:
        """As a share of the peak rate."""
        return min(step / self.warming, 1.0, (self.last_step + 1 - step) / (self.cooling + 1))

    def shortened(self, step: int, left: int) -> Schedule:
        """One that comes down from where this one is at `step`, within `left` more steps."""
        if step + left >= self.last_step:
            return self
        return Schedule(self.warming, round(left / self.height(step)), step + left)
