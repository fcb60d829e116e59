"""What follows from a trained model: its figures, relabels, the order of tasks, and serving."""

import json
import math
import secrets
from collections.abc import Iterator
from pathlib import Path

from curation.actions.scoring import store_scores
from curation.models import Snapshot
from curation.queries.examples import count_held_out_edits, suspects_of
from jobs.lease import Lease
from labeling.actions.opening import send_to_relabel
from labeling.actions.ordering import put_first
from labeling.queries.audits import found_wrong_by_audit
from labeling.queries.backlog import unfinished_relabels
from labeling.queries.relabels import last_relabel
from payments.actions import lock_terms
from trainer import files
from trainer.engine import protocol
from trainer.figures import beats_baseline
from trainer.insight.records import store_record
from trainer.models import Run
from trainer.serving.actions import offer
from trainer.serving.gate import compare_with_served
from trainer.steering.queries import relabels_worth_sending
from trainer.steering.ranking import next_inputs

MOST_CANDIDATES = 20_000


def conclude(lease: Lease, run: Run, snapshot: Snapshot) -> None:
    try:
        _publish(lease, run, snapshot)
    except BaseException:
        if run.model and not Run.objects.filter(pk=run.pk, model=run.model).exists():
            files.delete_folder(run.model)
            files.delete_folder(run.record)
        raise


def _publish(lease: Lease, run: Run, snapshot: Snapshot) -> None:
    result: protocol.Result = json.loads((lease.folder / protocol.RESULT).read_text())
    if edits := count_held_out_edits(run.dataset, besides=found_wrong_by_audit(run.dataset)):
        result["notices"].append(
            f"Held-out examples that people have changed or removed outside an audit: {edits:,}. "
            "If they were picked for disagreeing with a model, these figures are too high."
        )
    name = f"{run.pk}-{secrets.token_hex(4)}"  # never used twice, so that it can be cached
    run.result, run.model, run.record = result, f"models/{name}", f"records/{name}"
    files.store_folder(lease.folder / protocol.MODEL, run.model)
    store_record(run, lease.folder)
    comparison = compare_with_served(run, lease)
    first = []
    if not run.reverse:  # a reverse run's doubts are about inputs, which nobody relabels
        store_scores(snapshot, _scores(lease.folder))
        first = next_inputs(run, lease)
    with lease.finishing():
        if not run.reverse:
            run.relabels = _open_relabels(run, lease.folder)
            run.last_relabel = last_relabel(run.dataset)
            put_first(run.dataset, first)
        run.save()
        offer(run, comparison)


def _open_relabels(run: Run, folder: Path) -> int:
    lock_terms(run.dataset)
    if beats_baseline(run) is False:  # its doubts are not worth anyone's pay
        return 0
    room = relabels_worth_sending(run.dataset) - unfinished_relabels(run.dataset).count()
    flagged = sorted((-row["score"], row["id"]) for row in _scores(folder) if row["suspect"])
    suspects = suspects_of(run.dataset).filter(pk__in=[pk for _, pk in flagged[:MOST_CANDIDATES]])
    return send_to_relabel(run.dataset, suspects, most=max(room, 0))


def _scores(folder: Path) -> Iterator[protocol.Score]:
    with (folder / protocol.SCORES).open("rb") as file:
        for score in map(json.loads, file):
            score["score"] = _as_loss(score["score"])
            yield score


def _as_loss(odds_against: float) -> float:
    """Keeps the order, and reads as people expect: near 0 is believable, and there is no top."""
    return max(odds_against, 0) + math.log1p(math.exp(-abs(odds_against)))
