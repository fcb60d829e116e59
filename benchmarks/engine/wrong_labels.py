"""How well `suspects` ranks wrong labels: planted ones, or real ones with their corrections."""

import argparse
import csv
import json
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import correlation, fmean

from benchmarks.engine import roman
from benchmarks.engine.site import Record, fresh_site
from curation.text import comparable

PLANTED_SHARE = 0.1
KINDS = ("wrong symbol", "another row's answer", "cut off")


def read(file: Path) -> list[Record]:
    with file.open(newline="\n") as lines:
        if file.suffix == ".jsonl":
            return [json.loads(line) for line in lines]
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def plant(records: list[Record], seed: int) -> dict[str, str]:
    """Spoil some training labels in place. Returns the kind of error by input."""
    rng = random.Random(seed)
    train = [record for record in records if record["split"] == "train"]
    labels = [r["output"] if isinstance(r["output"], str) else r["output"][0] for r in train]
    gap = " " if fmean(" " in label for label in labels) > 0.5 else ""
    split = [label.split(gap) if gap else list(label) for label in labels]
    planted = {}
    for turn, row in enumerate(rng.sample(range(len(train)), round(PLANTED_SHARE * len(train)))):
        symbols = spoiled = split[row]
        kind = KINDS[turn % len(KINDS)] if len(symbols) > 1 else KINDS[0]
        while comparable(gap.join(spoiled)) in (comparable(labels[row]), ""):
            other, place = rng.choice(split), rng.randrange(len(symbols))
            spoiled = {
                KINDS[0]: [*symbols[:place], rng.choice(other), *symbols[place + 1 :]],
                KINDS[1]: other,
                KINDS[2]: symbols[:place],
            }[kind]
        train[row]["output"] = gap.join(spoiled)
        planted[train[row]["input"]] = kind
    return planted


def average_precision(wrong: Sequence[bool], total: int) -> float:
    """Of a ranking. Wrong labels that it lacks count as never found."""
    ranks = [rank for rank, is_wrong in enumerate(wrong, 1) if is_wrong]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="default: Roman numerals")
    parser.add_argument("--corrections", type=Path, help="its wrong rows; nothing is planted")
    parser.add_argument("--kind", default="pairs", choices=["pairs", "rewrites"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--effort", default="standard")
    parser.add_argument("--rows", type=int, help="use only the first so many")
    arguments = parser.parse_args()

    records = read(arguments.file) if arguments.file else roman.records(arguments.seed)
    records = records[: arguments.rows]
    if arguments.corrections:
        records = [record | {"split": "train"} for record in records]
        wrong = {record["input"]: "real" for record in read(arguments.corrections)}
    else:
        records = [record for record in records if record["split"] != "test"]
        wrong = plant(records, arguments.seed)
    with fresh_site() as site:
        site.add(records, "--kind", arguments.kind)
        _, cost = site.train("--seed", str(arguments.seed), "--effort", arguments.effort)
        ranking = site.suspects()

    kinds = [wrong.get(row["input"]) for row in ranking]
    overall = average_precision([kind is not None for kind in kinds], len(wrong))
    print(f"average precision {overall:.3f}: {len(wrong)} wrong of {len(ranking)} ({cost})")
    for kind in sorted(set(wrong.values())):
        alone = [found == kind for found in kinds if found in (kind, None)]
        print(f"  {kind}: {average_precision(alone, [*wrong.values()].count(kind)):.3f}")
    untouched = [row for row in ranking if row["input"] not in wrong]
    bias = correlation([len(r["output"]) for r in untouched], [r["score"] for r in untouched])
    print(f"correlation of score and length among the other labels: {bias:+.2f}")


if __name__ == "__main__":
    main()
