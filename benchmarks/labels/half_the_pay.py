"""500 labels in random order, all reviewed, against Teachset's choices on half of that pay."""

from statistics import fmean
from typing import NamedTuple

from benchmarks.labels.project import Project, accuracy_of
from benchmarks.labels.sets import Known, arguments
from curation.models import Example
from curation.text import same
from labeling.actions.policy import set_policy, vouch_for
from labeling.models import Exemplar, Review
from payments.actions import set_terms
from payments.money import format_amount
from payments.queries import spent_by
from trainer.actions import set_plan

LABELS = 500
RUNS_AT = (50, 150)  # labels
GOLD = 50


class Outcome(NamedTuple):
    accuracy: float
    pay: float
    labels: float
    wrong_labels: float
    reviews: float
    input_characters: float


def at_random(known: Known, seed: int) -> Project:
    project = Project(known, "random", seed)
    set_policy(project.dataset, tolerated_error=0)
    project.add_inputs(known.shuffled(seed)[:LABELS])
    project.work()
    return project


def steered(known: Known, seed: int, budget: int) -> Project:
    project = Project(known, "steered", seed)
    set_terms(project.dataset, budget=format_amount(budget))
    gold = [project.dataset.key_of(row["input"]) for row in known.validation[:GOLD]]
    vouch_for(project.dataset, Example.objects.filter(key__in=gold), Exemplar.Use.GOLD)
    project.add_inputs(known.shuffled(seed))
    for labels in RUNS_AT:
        project.work(until=labels)
        project.train()
    project.work()
    return project


def judged(project: Project, known: Known) -> Outcome:
    project.add(known.test)  # only now, so that nothing before can have seen it
    set_plan(project.dataset, ranks_inputs=False)
    labels = Example.objects.filter(dataset=project.dataset, split="train", status="accepted")
    return Outcome(
        accuracy=100 * accuracy_of(project.train()),
        pay=spent_by(project.dataset) / 1e6,
        labels=len(labels),
        wrong_labels=sum(not same(one.output, project.truth[one.input]) for one in labels),
        reviews=Review.objects.filter(assignment__dataset=project.dataset).count(),
        input_characters=sum(len(one.input) for one in labels),
    )


def show(title: str, outcomes: list[Outcome]) -> None:
    means = zip(Outcome._fields, map(fmean, zip(*outcomes, strict=True)), strict=True)
    print(f"{title}: {', '.join(f'{name} {mean:.2f}' for name, mean in means)}", flush=True)


def main() -> None:
    sets, seeds = arguments(__doc__, seeds=[0, 1, 2])
    for known in sets:
        outcomes: dict[str, list[Outcome]] = {"random": [], "steered": []}
        for seed in seeds:
            baseline = at_random(known, seed)
            rival = steered(known, seed, budget=spent_by(baseline.dataset) // 2)
            for name, project in (("random", baseline), ("steered", rival)):
                outcomes[name].append(judged(project, known))
                show(f"{known.name}, seed {seed}, {name}", outcomes[name][-1:])
        for name, each in outcomes.items():
            show(f"{known.name}, mean, {name}", each)


if __name__ == "__main__":
    main()
