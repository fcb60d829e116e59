"""Public datasets with published results: pronunciations, inflection and rewrites."""

import argparse
import json
from pathlib import Path
from statistics import fmean

from benchmarks.engine.site import fresh_site


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="each with a `split` column")
    parser.add_argument("--kind", default="pairs", choices=["pairs", "rewrites"])
    parser.add_argument("--effort", default="standard")
    arguments = parser.parse_args()

    errors = []
    for file in arguments.files:
        with fresh_site() as site:
            site.command("import", file, "--kind", arguments.kind)
            result, cost = site.train("--effort", arguments.effort)
        test = result["test"]
        if arguments.kind == "rewrites":
            print(f"{file.stem} ({cost}): {json.dumps(test, indent=2)}", flush=True)
        else:
            errors.append(100 * (1 - test["accuracy"]))
            print(
                f"{file.stem}: test accuracy {test['accuracy']:.1%} of {test['n']}, "
                f"validation {result['validation']['accuracy']:.1%} ({cost})",
                flush=True,
            )
    if errors:
        print(f"mean word error rate: {fmean(errors):.1f}")


if __name__ == "__main__":
    main()
