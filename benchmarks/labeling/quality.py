"""How many accepted labels are wrong, and what each costs, with a simulated crowd.

python -m benchmarks.labeling.quality [--crowd NAME] [--policy NAME ...]
"""

import argparse
import random

from benchmarks.pay.here import site_in_this_process

# So many people, each wrong so often. Every crowd is wrong 15% of the time overall.
CROWDS = {
    "mixed": [(15, 0.02), (3, 0.25), (2, 0.975)],
    "expert": [(15, 0.005), (3, 0.31), (2, 1.0)],
    "sloppy": [(12, 0.04), (7, 0.22), (1, 1.0)],
}
UNCHECKED = {"gold_percent": 0, "qualification": 0, "least_accuracy": 0, "tolerated_error": 0}
POLICIES = {  # settings, and the number of gold examples
    "default": ({}, 40),
    "no-gold": ({}, 0),
    "review-everything": (UNCHECKED, 0),
    "majority-of-three": ({**UNCHECKED, "overlap": 3}, 0),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--crowd", choices=CROWDS, default="mixed")
    parser.add_argument("--policy", choices=POLICIES, nargs="+", default=list(POLICIES))
    parser.add_argument("--tasks", type=int, default=3900)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    print("| Policy | Accepted | Wrong (95%) | Cost each | Answers | Wrong | Reviews | Paused |")
    with site_in_this_process("") as site:
        from benchmarks.labeling.crowd import Project

        for name in options.policy:
            random.seed(options.seed)
            project = Project(site.folder, name, options.tasks, *POLICIES[name])
            project.work_off([error for n, error in CROWDS[options.crowd] for _ in range(n)])
            print(project.summary(), flush=True)


if __name__ == "__main__":
    main()
