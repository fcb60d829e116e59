"""Runs with the real engine in its child process."""

import threading

import psutil
import pytest
from django.conf import settings
from django.core.files.storage import default_storage

from curation.queries.examples import suspects_of
from dashboard import curating
from jobs.actions import cancel
from jobs.outages import outage_behind
from labeling.actions.answering import submit
from labeling.queries.backlog import unfinished_relabels
from tests.engine.runs import numerals, prepare, rows_of
from tests.processes import eventually
from tests.services import sqlite_only
from tests.team import browser_of, roman_rows, work_off
from trainer import files
from trainer.actions import request_run, set_plan
from trainer.engine import protocol
from trainer.gpu import sole_use
from trainer.models import Run, Slot
from trainer.process import engine_events
from trainer.pruning import drop_strays, prune
from trainer.queries import runs_of, served_run


def train(team, **options):
    run = request_run(team.dataset, effort="quick", **options)
    work_off()
    return runs_of(team.dataset).get(pk=run.pk)


def test_a_run_publishes_sends_suspects_back_and_the_next_run_learns_the_correction(team):
    rows = roman_rows(500, 40)
    wrong, doubted = rows[0], rows[1]
    right = wrong["output"]
    wrong["output"], doubted["output"], rows[-1]["output"] = "DLD", "VLVL", "LDL"
    team.load(*rows)
    set_plan(team.dataset, most_relabels=2)

    first = train(team)
    assert first.result["validation"]["accuracy"] > 0.8
    assert (first.result["test"]["n"], first.relabels, len(first.snapshot.digest)) == (40, 2, 64)
    assert first.curve
    sent = {task.input for task in unfinished_relabels(team.dataset)}
    assert sent == {wrong["input"], doubted["input"]}  # and never the held-out one
    page = browser_of(team.owner).get(first.get_absolute_url()).text
    assert f"{100 * first.result['test']['accuracy']:.1f}%" in page

    while task := team.next_task():
        submit(task, right if task.task.input == wrong["input"] else task.task.current_output)
        team.decide()
    curating.edit(team.example(rows[-1]["input"]), team.owner, output="X", reason="Looked wrong")
    second = train(team)
    assert second.snapshot.digest != first.snapshot.digest
    assert team.example(wrong["input"]).suggestion == right
    assert doubted["input"] not in [example.input for example in suspects_of(team.dataset)]
    assert not sent & {task.input for task in unfinished_relabels(team.dataset)}
    assert "outside an audit: 1" in " ".join(second.result["notices"])


@sqlite_only
def test_a_failed_run_says_why_and_leaves_the_earlier_model_and_figures(team):
    team.load(*roman_rows(40))
    good = train(team)
    assert (good.result["test"]["n"], good.result["test"]["accuracy"]) == (0, None)
    set_plan(team.dataset, pretrained=str(team.folder / "no-such-model"))
    failed = train(team)
    assert failed.job.state == "failed"
    assert "no-such-model" in failed.job.error
    assert served_run(team.dataset) == good
    assert any(files.local_folder(good.model).glob("*.safetensors"))
    assert "Not enough data" in browser_of(team.owner).get("/d/roman/").text


@sqlite_only
def test_old_models_and_checkpoints_are_pruned_but_never_the_served_model(team):
    team.load(*roman_rows(5))
    weights = team.folder / "model" / "weights"
    weights.parent.mkdir()
    weights.touch()
    for number, is_published in enumerate([True, True, True, False, True, True, True, False]):
        run = request_run(team.dataset, seed=number)
        cancel(run.job)
        run.checkpoint = files.store(weights, f"checkpoints/{number}")
        if is_published:
            run.result, run.model = {"published": True}, f"models/{number}"
            files.store_folder(weights.parent, run.model)
        run.save()
    Slot.objects.create(dataset=team.dataset, reverse=False, served=Run.objects.get(number=2))
    prune(team.dataset, reverse=False)
    assert sorted(default_storage.listdir("models")[0]) == ["1", "4", "5", "6"]
    assert default_storage.listdir("checkpoints")[1] == ["7"]
    assert served_run(team.dataset).model == "models/1"


@sqlite_only
def test_files_that_an_interrupted_attempt_never_recorded_are_dropped(team):
    team.load(*roman_rows(5))
    run, weights = request_run(team.dataset), team.folder / "rows.jsonl"
    elsewhere = f"{run.pk}0-abc"  # a run of another dataset, about to be published
    for name in (f"{run.pk}-abc", elsewhere):
        files.store(weights, f"models/{name}/weights")
    _, run.checkpoint = (files.store(weights, f"checkpoints/{run.pk}.safetensors") for _ in "ab")
    run.save()
    drop_strays(team.dataset)
    assert default_storage.listdir("models")[0] == [elsewhere]
    assert default_storage.listdir("checkpoints")[1] == [run.checkpoint.partition("/")[2]]


def test_a_full_disk_in_the_training_process_is_an_outage(tmp_path):
    folder = prepare(tmp_path / "run", rows_of(numerals(6)), effort="quick")
    (folder / protocol.SCORES).with_suffix(".partial").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space") as raised:
        list(engine_events(folder, lambda: None))
    assert outage_behind(raised.value)


@sqlite_only
def test_cancel_ends_the_training_process(team, site):
    team.load(*roman_rows(2000, 50))
    command = site.spawn("train", "roman", "--effort=thorough")
    run = eventually(lambda: Run.objects.exclude(curve=[]).first())
    engine = command.children(recursive=True)
    cancel(run.job)
    assert command.wait() == 1
    assert engine
    assert not psutil.wait_procs(engine, timeout=30)[1]
    run = runs_of(team.dataset).get()
    assert (run.job.state, run.result) == ("cancelled", None)


STALL_AT_A_CHECKPOINT = """
import sys, threading
if "trainer.engine" in sys.orig_argv:
    from trainer.engine.checkpoint import Checkpoint
    from trainer.engine.events import Reporter

    def send(reporter, event, send=Reporter.send):
        send(reporter, event)
        Checkpoint.due = event.get("step", 0) > 50
        if event["event"] == "checkpoint":
            threading.Event().wait()

    Reporter.send = send
"""


@sqlite_only
def test_a_killed_run_goes_on_from_its_checkpoint_to_the_same_result(team, site, tmp_path):
    team.load(*roman_rows(300, 40))
    (tmp_path / "sitecustomize.py").write_text(STALL_AT_A_CHECKPOINT)
    site.environment["PYTHONPATH"] = str(tmp_path)
    command = site.spawn("train", "roman", "--effort=quick")
    del site.environment["PYTHONPATH"]
    eventually(Run.objects.exclude(checkpoint="").exists)
    engine = command.children()
    command.kill()
    command.wait()
    assert not psutil.wait_procs(engine, timeout=30)[1]

    kept = default_storage.open(Run.objects.get().checkpoint).read()
    command = site.spawn("train", "roman", "--effort=quick")
    job = eventually(Run.objects.filter(number=2).first).job
    folder = settings.SCRATCH_ROOT / f"{job.pk}-1"
    eventually((folder / "engine.log").exists)
    assert (folder / protocol.CHECKPOINT).read_bytes() == kept
    assert command.wait() == 0
    resumed = served_run(team.dataset)
    scores = list(suspects_of(team.dataset).values_list("id", "score"))

    afresh = train(team, force=True)
    assert (afresh.number, afresh.curve, afresh.result["test"]) == (
        3,
        resumed.curve,
        resumed.result["test"],
    )
    assert scores == list(suspects_of(team.dataset).values_list("id", "score"))
    assert not any(settings.SCRATCH_ROOT.iterdir())


def test_two_runs_take_turns_on_one_gpu(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    is_waiting, has_gpu = threading.Event(), threading.Event()

    def second_run():
        with sole_use("0", while_waiting=is_waiting.set):
            has_gpu.set()

    with sole_use("0", pytest.fail), sole_use("1", pytest.fail):
        threading.Thread(target=second_run).start()
        assert is_waiting.wait(30)
        assert not has_gpu.is_set()
    assert has_gpu.wait(30)
