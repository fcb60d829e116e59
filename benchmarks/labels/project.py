"""One dataset with its simulated people. Everything goes through the product's actions."""

import io
import json
import random
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from benchmarks.engine.site import Record
from benchmarks.labels import HOME
from benchmarks.labels.sets import Known
from curation.actions.datasets import create_dataset
from curation.actions.members import add_member
from curation.models import Example, Role
from curation.text import same
from dashboard.curating import import_path
from jobs.foreground import run_here
from labeling.actions.answering import submit
from labeling.actions.claiming import claim
from labeling.actions.reviewing import review
from labeling.actions.settling import settle_due
from labeling.slips import with_slip
from payments.actions import set_terms
from trainer import asking, training
from trainer.actions import request_run, set_plan
from trainer.engine import serving
from trainer.engine.events import Reporter
from trainer.engine.protocol import Event
from trainer.engine.run import run as run_engine
from trainer.models import Run
from trainer.steering.weighing import triage_new_answers

SLIPS = (0.01, 0.03)  # how often each simulated contributor is wrong
BETWEEN_REVIEWS = 10  # answers


def _engine_here(folder: Path, check: Callable[[], None], program: str = "") -> Iterator[Event]:
    """The same engine, without a child process that imports torch again for every run."""
    if program:
        serving.reply(folder)
    else:
        run_engine(folder, Reporter(io.StringIO()))
    yield from ()


training.engine_events = asking.engine_events = _engine_here


class Project:
    def __init__(self, known: Known, purpose: str, seed: int) -> None:
        random.seed(seed)
        self.truth, self.seed = known.truth, seed
        self.dataset = create_dataset(None, name=f"{known.name}-{purpose}-{seed}")
        self.reviewer = add_member(self.dataset, "reviewer@example.com", Role.REVIEWER).user
        self.contributors = [
            (add_member(self.dataset, f"contributor{n}@example.com", Role.CONTRIBUTOR).user, slips)
            for n, slips in enumerate(SLIPS)
        ]
        set_terms(self.dataset, rate="0.30", review_rate="0.05")
        set_plan(self.dataset, effort=known.effort, after_changes=0, most_relabels=0)
        self.add([*known.validation, *known.test])

    @property
    def labels(self) -> int:
        self.dataset.refresh_from_db()
        return self.dataset.accepted_by_split["train"]

    def training_labels(self) -> dict[str, str]:
        labelled = Example.objects.filter(dataset=self.dataset, split="train", status="accepted")
        return dict(labelled.values_list("input", "output"))

    def count_wrong_labels(self) -> int:
        labels = self.training_labels()
        return sum(not same(output, self.truth[input]) for input, output in labels.items())

    def add(self, rows: Sequence[Record]) -> None:
        file = Path(HOME.name, "rows.jsonl")
        file.write_text("".join(json.dumps(row) + "\n" for row in rows))
        import_path(self.dataset, file)

    def add_inputs(self, rows: Sequence[Record]) -> None:
        self.add([{"input": row["input"], "split": "train"} for row in rows])

    def train(self) -> Run:
        run = request_run(self.dataset, seed=self.seed, force=True, queues=())
        run_here(run.job)
        return Run.objects.get(pk=run.pk)

    def work(self, until: float = float("inf")) -> None:
        """Until there are that many labels, or no task, or no budget."""
        while self.labels < until and self._answer(min(BETWEEN_REVIEWS, until - self.labels)):
            triage_new_answers()
            self._review()
            while settle_due(timezone.now() + timedelta(days=30)):
                pass

    def _answer(self, count: float) -> int:
        answered = 0
        for turn in range(int(count)):
            user, slips = self.contributors[turn % len(self.contributors)]
            if held := claim(self.dataset, user, Role.CONTRIBUTOR):
                right = self.truth[held.task.input]
                submit(held, with_slip([right]) if random.random() < slips else right)
                answered += 1
        return answered

    def _review(self) -> None:
        while held := claim(self.dataset, self.reviewer, Role.REVIEWER):
            is_right = same(held.task.output, self.truth[held.task.input])
            review(held, "approve" if is_right else "reject", reason="" if is_right else "Wrong.")


def accuracy_of(run: Run, split: str = "test") -> float:
    return run.result[split]["accuracy"]
