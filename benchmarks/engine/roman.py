"""Roman numerals: test accuracy on unseen numbers, in each direction, over three seeds."""

import random
from statistics import fmean

from benchmarks.engine.site import Record, fresh_site

SEEDS = (0, 1, 2)
SIZES = {"train": 1000, "validation": 200, "test": 1000}
PLACES = ("I V X", "X L C", "C D M", "M - -")
DIGITS = ("", "0", "00", "000", "01", "1", "10", "100", "1000", "02")  # indices into a place


def numeral(number: int) -> str:
    places = zip(reversed(str(number)), PLACES, strict=False)
    parts = ["".join(place.split()[int(i)] for i in DIGITS[int(digit)]) for digit, place in places]
    return "".join(reversed(parts))


def records(seed: int) -> list[Record]:
    """Numbers from 1 to 3,999, none in two splits."""
    splits = [split for split, size in SIZES.items() for _ in range(size)]
    numbers = random.Random(f"numerals {seed}").sample(range(1, 4000), len(splits))
    return [
        {"input": str(number), "output": numeral(number), "split": split}
        for number, split in zip(numbers, splits, strict=True)
    ]


def main() -> None:
    for direction, options in {"to Roman": [], "from Roman": ["--reverse"]}.items():
        accuracies = []
        for seed in SEEDS:
            with fresh_site() as site:
                site.add(records(seed))
                result, cost = site.train("--seed", str(seed), *options)
            accuracies.append(result["test"]["accuracy"])
            print(f"{direction}, seed {seed}: {accuracies[-1]:.1%} ({cost})", flush=True)
        print(f"{direction}, mean: {fmean(accuracies):.2%}")


if __name__ == "__main__":
    main()
