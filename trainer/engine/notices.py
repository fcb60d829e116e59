"""What the owner should know about a run that succeeded."""

from trainer.engine.examples import Splits
from trainer.engine.figures import FEWEST_TO_PUBLISH


def notices(splits: Splits, *, left_out: int, cut: int, longest: int) -> list[str]:
    said = []
    if left_out:
        said.append(
            f"Left out {_count(left_out, 'training example')}: too long for the model, "
            f"which takes {longest:,} symbols."
        )
    if cut:
        said.append(f"Counted {_count(cut, 'held-out example')} although too long for the model.")
    if splits.withheld:
        said.append(
            f"Left out {_count(splits.withheld, 'training example')} "
            "that would give a held-out answer away."
        )
    sizes = {"validation": len(splits.validation), "test": len(splits.test)}
    if not any(sizes.values()):
        return [*said, "There are no held-out examples, so there is no accuracy to publish."]
    return said + [
        f"The {split} split has {_count(size, 'example')}; "
        f"it needs {FEWEST_TO_PUBLISH} before its accuracy is published."
        for split, size in sizes.items()
        if size < FEWEST_TO_PUBLISH
    ]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
