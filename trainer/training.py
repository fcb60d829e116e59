"""One run, as a worker or the `train` command does it: snapshot, train, publish, relabel, serve."""

import json
import math
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.core.files.storage import default_storage

from curation.actions.datasets import lock_dataset
from curation.actions.scoring import store_scores
from curation.actions.snapshots import seal, take_snapshot
from curation.models import Snapshot
from curation.models.examples import unpack_alternatives
from curation.queries.examples import count_held_out_edits, suspects_of
from curation.queries.states import accepted_at
from jobs.lease import Lease
from labeling.actions.opening import send_to_relabel
from labeling.actions.ordering import put_first
from labeling.queries.audits import found_wrong_by_audit
from labeling.queries.backlog import unfinished_relabels
from labeling.queries.relabels import last_relabel
from payments.actions import lock_terms
from payments.queries import spent_by
from trainer import files
from trainer.engine import protocol
from trainer.gpu import gpu_in_use, sole_use
from trainer.insight.records import store_record
from trainer.models import Run
from trainer.process import engine_events
from trainer.pruning import drop_strays, prune
from trainer.serving.actions import offer
from trainer.serving.gate import compare_with_served
from trainer.steering.candidates import suggest_if_dry
from trainer.steering.queries import relabels_worth_sending
from trainer.steering.ranking import next_inputs

MOST_CANDIDATES = 20_000


def train(lease: Lease) -> None:
    run = Run.objects.select_related("dataset").get(job=lease.job)
    lease.report(0, "Preparing the examples")
    with lease.holding():
        drop_strays(run.dataset)
    snapshot = run.snapshot or _take_snapshot(lease, run)
    seal(snapshot)
    may_use_gpu = lease.job.queue != "cpu"
    _write_inputs(run, snapshot, lease.folder, device="auto" if may_use_gpu else "cpu")
    gpu = gpu_in_use() if may_use_gpu else None
    with sole_use(gpu, while_waiting=lambda: lease.report(0, "Waiting for the GPU")):
        _follow_engine(lease, run)
    lease.report(1, "Publishing")
    with _files_dropped_unless_published(run):
        _publish(lease, run, snapshot)
    prune(run.dataset, reverse=run.reverse)
    suggest_if_dry(run.dataset)


def _take_snapshot(lease: Lease, run: Run) -> Snapshot:
    """Taken when the work begins, so a run that had to queue has the latest examples."""
    with lease.holding():
        run.revised = lock_dataset(run.dataset).revised
        run.spent = spent_by(run.dataset)
        run.snapshot = snapshot = take_snapshot(run.dataset)
        stopped = run.dataset.runs.filter(result__isnull=True, **run.recipe).exclude(checkpoint="")
        if earlier := stopped.order_by("number").last():
            run.checkpoint = earlier.checkpoint
            stopped.filter(pk=earlier.pk).update(checkpoint="")
        run.save()
    return snapshot


def _write_inputs(run: Run, snapshot: Snapshot, folder: Path, device: str) -> None:
    with (folder / protocol.SNAPSHOT).open("w") as file:
        for state in accepted_at(run.dataset, snapshot.number):
            row = {name: getattr(state, name) for name in ("id", "input", "output", "split")}
            row["alternatives"] = unpack_alternatives(state.alternatives)
            file.write(json.dumps(row) + "\n")
    settings = {name: getattr(run, name) for name in ("reverse", "seed", "effort", "pretrained")}
    settings |= {"kind": run.dataset.kind, "device": device}
    (folder / protocol.SETTINGS).write_text(json.dumps(settings))
    if run.checkpoint:
        with suppress(FileNotFoundError):  # dropped after a commit whose answer was lost
            files.fetch(run.checkpoint, folder / protocol.CHECKPOINT)


def _follow_engine(lease: Lease, run: Run) -> None:
    with closing(engine_events(lease.folder, lease.check)) as events:
        for event in events:
            if event["event"] == "progress":
                lease.report(event["fraction"], event["stage"])
            elif event["event"] == "curve":
                # A resumed run tells its curve again from the start.
                run.curve = [point for point in run.curve if point["step"] < event["step"]]
                run.curve.append({key: value for key, value in event.items() if key != "event"})
                with lease.holding():
                    run.save(update_fields=["curve"])
            elif event["event"] == "checkpoint":
                _keep_checkpoint(lease, run)


def _keep_checkpoint(lease: Lease, run: Run) -> None:
    outdated = run.checkpoint
    name = f"checkpoints/{run.pk}-{secrets.token_hex(4)}.safetensors"
    run.checkpoint = files.store(lease.folder / protocol.CHECKPOINT, name)
    try:
        with lease.holding():
            run.save(update_fields=["checkpoint"])
            lease.note_headway()
    except BaseException:
        outdated = run.checkpoint
        raise
    finally:
        if outdated:
            default_storage.delete(outdated)


@contextmanager
def _files_dropped_unless_published(run: Run) -> Iterator[None]:
    try:
        yield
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
