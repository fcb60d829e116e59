"""How often the checks warn about real rewrites, and how often they notice planted damage.

python -m benchmarks.statements.checks statements.jsonl validation test
"""

import argparse
import json
import statistics
import time
from pathlib import Path

from benchmarks.statements import edits
from labeling.checks import warnings_for

KINDS = ["missing-number", "missing-variable", "missing-constraint", "unbalanced-maths"]
PLANTS = {
    "a number deleted": edits.without_a_number,
    "a variable deleted": edits.without_a_variable,
    "a constraint deleted": edits.without_a_constraint,
    "a closing $ deleted": edits.without_a_dollar,
}


def ids(original: str, rewrite: str) -> set[str]:
    return {each.id for each in warnings_for(original, rewrite)}


def kinds(warnings: set[str]) -> set[str]:
    return {each.partition(":")[0] for each in warnings}


def report(label: str, outcomes: list[bool]) -> None:
    print(f"{label:<44}{sum(outcomes):>4} of {len(outcomes):<4}{statistics.mean(outcomes):>5.0%}")


def report_edit(label: str, edit: edits.Edit, pairs: list[tuple[str, str]]) -> None:
    """Counts an edit when it brings a warning that the real rewrite did not have."""
    outcomes = [
        bool(kinds(ids(original, edited) - ids(original, rewrite)) & set(KINDS))
        for original, rewrite in pairs
        for edited in edit(original, rewrite)
    ]
    report(label, outcomes)


def milliseconds(original: str, rewrite: str) -> float:
    """With the original already read, as it is while someone types."""
    warnings_for(original, rewrite)
    began = time.process_time()
    warnings_for(original, rewrite)
    return (time.process_time() - began) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON Lines with input, output and split")
    parser.add_argument("splits", nargs="+")
    options = parser.parse_args()
    with options.file.open() as lines:
        rows = [row for row in map(json.loads, lines) if row["split"] in options.splits]
    pairs = [(row["input"], row["output"]) for row in rows]

    found = [kinds(ids(*pair)) for pair in pairs]
    for kind in [*KINDS, "hardly-shorter"]:
        report(f"Real rewrites with {kind}", [kind in each for each in found])
    report("Real rewrites with any of the first four", [bool(each & set(KINDS)) for each in found])
    report_edit("False alarms after respelling", edits.respelled, pairs)
    for label, plant in PLANTS.items():
        report_edit(f"Caught: {label}", plant, pairs)

    times = [milliseconds(*pair) for pair in pairs]
    print(f"CPU time: median {statistics.median(times):.1f} ms, most {max(times):.1f} ms")
    prose = "\n".join(edits.before_samples(original) for original, _ in pairs) * 10
    for size in (10_000, 100_000):
        print(f"At {size:,} characters: {milliseconds(prose[:size], prose[:size]):.0f} ms")


if __name__ == "__main__":
    main()
