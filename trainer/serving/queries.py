from dataclasses import dataclass
from statistics import median

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, QuerySet

from curation.models import Dataset, Example, Role, Status
from curation.splits import Split
from fastorm.reads import prepared
from trainer.insight.drift import Sign, signs_of_drift
from trainer.insight.records import training_inputs_of
from trainer.models import LoggedInput, Run, Serving
from trainer.queries import served_run

LATEST = 1_000  # requests that a trial or drift is judged by


@prepared
def _serving(dataset: Dataset) -> QuerySet[Serving]:
    return Serving.objects.filter(dataset=dataset)


def serving_of(dataset: Dataset) -> Serving:
    serving = _serving.first(dataset) or Serving()
    serving.dataset = dataset
    return serving


def open_serving(dataset: Dataset) -> Serving:
    """For a person who wants to ask the model."""
    serving = serving_of(dataset)
    if not (dataset.allows(Role.REVIEWER) or serving.open_to_contributors):
        raise PermissionDenied(f"The model of {dataset.name} is not open to contributors.")
    return serving


def log_of(dataset: Dataset) -> QuerySet[LoggedInput]:
    """The latest first, and without test examples: their answers must steer nobody."""
    is_tested = Exists(Example.objects.filter(key=OuterRef("key"), split=Split.TEST))
    return LoggedInput.objects.filter(dataset=dataset).exclude(is_tested).order_by("-id")


def requested_examples(dataset: Dataset) -> list[int]:
    """Unsure or reported inputs that still wait for their label."""
    tasks = LoggedInput.objects.filter(dataset=dataset, state=LoggedInput.State.TASK)
    return list(tasks.filter(example__status=Status.UNLABELLED).values_list("example", flat=True))


@dataclass(frozen=True)
class Drift:
    n: int
    signs: list[Sign]

    @property
    def has_drifted(self) -> bool | None:
        return any(sign.has_drifted for sign in self.signs) if self.signs else None


def drift_of(dataset: Dataset) -> Drift:
    asked = log_of(dataset).filter(confidence__isnull=False)
    # Once each, or one client that repeats itself would count as a shift.
    inputs = list(dict.fromkeys(asked.values_list("input", flat=True)[:LATEST]))
    if not inputs:
        return Drift(0, [])
    return Drift(len(inputs), signs_of_drift(training_inputs_of(served_run(dataset)), inputs))


@dataclass(frozen=True)
class TrialFigures:
    requests: int
    failures: int
    inputs: int
    disagreements: int
    median_ms: float | None
    served_median_ms: float | None  # on the same requests


def trial_figures(run: Run) -> TrialFigures:
    requests = list(run.trial_requests.order_by("-id")[:LATEST])
    answered = [request for request in requests if request.seconds is not None]

    def median_ms(field: str) -> float | None:
        seconds = [getattr(request, field) for request in answered]
        return round(1000 * median(seconds), 1) if seconds else None

    return TrialFigures(
        requests=len(requests),
        failures=len(requests) - len(answered),
        inputs=sum(request.inputs for request in answered),
        disagreements=sum(request.disagreements for request in answered),
        median_ms=median_ms("seconds"),
        served_median_ms=median_ms("served_seconds"),
    )
