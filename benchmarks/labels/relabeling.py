"""With 10% wrong labels: how much of the lost accuracy does checking 15% of them win back?"""

from statistics import fmean

from benchmarks.engine.wrong_labels import plant
from benchmarks.labels.project import Project, accuracy_of
from benchmarks.labels.sets import Known, parser_for, sets_of
from curation.queries.examples import suspects_of
from labeling.actions.opening import send_to_relabel
from trainer.actions import set_plan

EXAMPLES = 500
CHECKED = (50, 25)  # after each of two runs


def accuracies(known: Known, seed: int) -> tuple[float, float, float, int]:
    """With right labels, wrong ones and checked ones; and how many are still wrong."""
    rows = known.shuffled(seed)[:EXAMPLES]
    clean = Project(known, "clean", seed)
    clean.add(rows)
    best = accuracy_of(clean.train())

    plant(rows, seed)
    project, runs = Project(known, "spoiled", seed), []
    project.add(rows)
    for most in CHECKED:
        set_plan(project.dataset, most_relabels=most)
        runs.append(project.train())
        # Where a run has fewer suspects than that, the owner sends the next least believable.
        send_to_relabel(project.dataset, suspects_of(project.dataset), most - runs[-1].relabels)
        project.work()
    return best, accuracy_of(runs[0]), accuracy_of(project.train()), project.count_wrong_labels()


def show(title: str, clean: float, spoiled: float, checked: float, left: float) -> None:
    won = f"{(checked - spoiled) / (clean - spoiled):.0%}" if clean > spoiled else "nothing lost"
    figures = f"clean {clean:.2%}, spoiled {spoiled:.2%}, checked {checked:.2%}"
    print(f"{title}: {figures}, won back {won}, still wrong {left:.1f}", flush=True)


def main() -> None:
    options = parser_for(__doc__).parse_args()
    for known in sets_of(options):
        found = []
        for seed in options.seeds:
            found.append(accuracies(known, seed))
            show(f"{known.name}, seed {seed}", *found[-1])
        show(f"{known.name}, mean", *map(fmean, zip(*found, strict=True)))


if __name__ == "__main__":
    main()
