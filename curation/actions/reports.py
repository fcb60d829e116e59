from collections.abc import Iterator
from typing import Any

from django.db import transaction

from curation.actions.datasets import lock_dataset
from curation.models import Dataset, Report, Status
from curation.queries.states import states_at
from curation.queries.versions import compare, number_of
from jobs.actions import enqueue
from jobs.lease import Lease
from jobs.models import ACTIVE, Job
lazy from curation.health.report import examine


@transaction.atomic
def request_report(dataset: Dataset, kind: str, since: int = 0, until: int | None = None) -> Report:
    """The report on these change numbers, which is started unless it exists or is under way."""
    head = lock_dataset(dataset).head
    until = head if until is None else until
    wanted = {"kind": kind, "since": since, "until": until}
    usable = dataset.reports.filter(job__state__in=[*ACTIVE, Job.State.DONE], **wanted)
    if report := usable.select_related("job").first():
        return report
    key = f"{kind}:{dataset.pk}:{since}:{until}"
    job = enqueue("report", key, queues=["default"])
    return dataset.reports.create(job=job, **wanted)


def request_comparison(dataset: Dataset, old: str, new: str) -> Report:
    numbers = number_of(dataset, old), number_of(dataset, new)
    return request_report(dataset, Report.Kind.COMPARISON, *numbers)


def latest_health(dataset: Dataset) -> Report:
    """Asks for the first report only: people who are labeling would outdate every new one."""
    reports = dataset.reports.filter(kind=Report.Kind.HEALTH).select_related("job")
    return reports.order_by("-id").first() or request_report(dataset, Report.Kind.HEALTH)


def write_report(lease: Lease) -> None:
    report = Report.objects.select_related("dataset").get(job=lease.job)
    findings = _WRITERS[report.kind](report, lease)
    with lease.finishing():
        report.findings = findings
        report.save(update_fields=["findings"])


def _examine(report: Report, lease: Lease) -> Any:
    def rows() -> Iterator[tuple[int, str, str | None, str]]:
        total = report.dataset.accepted + report.dataset.unlabelled + 1
        for seen, state in enumerate(states_at(report.dataset, report.until)):
            if seen % 1000 == 0:
                lease.report(0.9 * min(1, seen / total), "Reading examples")
            if state.status != Status.REMOVED:
                yield state.id, state.input, state.output, state.split

    return examine(rows())


def _compare(report: Report, lease: Lease) -> Any:
    lease.report(0.1, "Comparing")
    return compare(report.dataset, report.since, report.until)


_WRITERS = {Report.Kind.HEALTH.value: _examine, Report.Kind.COMPARISON.value: _compare}
