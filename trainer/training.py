"""One run, as a worker or the `train` command does it: take a snapshot, and drive the engine."""

import json
import secrets
from contextlib import closing, suppress
from pathlib import Path

from django.core.files.storage import default_storage

from curation.actions.datasets import lock_dataset
from curation.actions.snapshots import seal, take_snapshot
from curation.models import Snapshot
from curation.models.examples import unpack_alternatives
from curation.queries.states import accepted_at
from jobs.lease import Lease
from payments.queries import spent_by
from trainer import files
from trainer.concluding import conclude
from trainer.engine import protocol
from trainer.gpu import gpu_in_use, sole_use
from trainer.models import Run
from trainer.process import engine_events
from trainer.pruning import drop_strays, prune
from trainer.steering.candidates import suggest_if_dry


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
    conclude(lease, run, snapshot)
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
