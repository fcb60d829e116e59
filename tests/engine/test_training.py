"""The loop and the trainee, on networks too small and too briefly trained to be any good."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from tests.engine.runs import numerals
from trainer.engine import checkpoint
from trainer.engine.errors import EngineError
from trainer.engine.examples import Example
from trainer.engine.interface import Design, Pair
from trainer.engine.protocol import Settings
from trainer.engine.schedule import Schedule
from trainer.engine.scratch.network import Network
from trainer.engine.scratch.recipe import scratch_recipe
from trainer.engine.scratch.symbols import END
from trainer.engine.trainee import Trainee
from trainer.engine.training import Training

EXAMPLES = [Example(i, *pair) for i, pair in enumerate(numerals(70))]


class Killed(Exception):
    pass


def ensemble(steps=6):
    torch.manual_seed(0)
    design = scratch_recipe(EXAMPLES, Settings(), torch.device("cpu")).default
    model = design.model
    model.members = [Network(model.shape, backwards=n % 2 == 1) for n in range(4)]
    pairs = [model.encode(e.input, e.output) for e in EXAMPLES]
    return model, replace(design.plan, steps=steps, checks=3), pairs


def train(path, on_event=lambda event: None, run_key="key"):
    model, plan, pairs = ensemble()
    ticks = []
    trainees = Training(
        Design(model, plan),
        pairs[10:],
        pairs[:10],
        seed=0,
        on_progress=ticks.append,
        on_event=on_event,
        checkpoint=checkpoint.Checkpoint(path, run_key),
    ).run()
    return torch.cat([t.flatten() for each in trainees for t in each.tensors().values()]), ticks


def kill_at_checkpoint(number):
    seen = []

    def on_event(event):
        seen.append(event["event"])
        if seen.count("checkpoint") == number:
            raise Killed

    return on_event


@pytest.fixture
def eager_checkpoints(monkeypatch):
    monkeypatch.setattr(checkpoint.Checkpoint, "due", True)


@pytest.mark.parametrize("checkpoints", [3, 6], ids=["in the first round", "in a later round"])
def test_a_killed_run_resumes_to_the_very_same_result(tmp_path, eager_checkpoints, checkpoints):
    expected, all_ticks = train(tmp_path / "whole")
    with pytest.raises(Killed):
        train(tmp_path / "killed", kill_at_checkpoint(checkpoints))
    events = []
    resumed, ticks = train(tmp_path / "killed", events.append)
    assert torch.equal(resumed, expected)
    assert len(ticks) < 0.8 * len(all_ticks)
    assert [event["step"] for event in events if event["event"] == "curve"] == [1, 2, 4, 6]


def test_a_damaged_checkpoint_or_another_runs_is_ignored(tmp_path, eager_checkpoints):
    (tmp_path / "file").write_bytes(b"half a file")
    _, first = train(tmp_path / "file")
    _, second = train(tmp_path / "file", run_key="other")
    assert len(first) == len(second) > 0


def test_scores_and_answers_do_not_depend_on_the_batch():
    model, plan, pairs = ensemble()
    for member in model.members[:2]:
        trainee = Trainee(member, pairs, plan, [0])
        trainee.advance(6, tick=lambda: None)
        alone = [reading for pair in pairs[::-1] for reading in trainee.read([pair])][::-1]
        assert np.hstack(trainee.read(pairs)) == pytest.approx(np.hstack(alone), abs=1e-4)
    inputs = [example.input for example in EXAMPLES[:8]]
    for text, [together] in zip(inputs, model.predict(inputs), strict=True):
        [[alone]] = model.predict([text])
        assert (alone.text, alone.confidence) == (
            together.text,
            pytest.approx(together.confidence, 1e-3),
        )


def test_training_goes_on_with_smaller_batches_after_running_out_of_memory(monkeypatch):
    model, plan, pairs = ensemble()
    member, learned = model.members[0], []
    loss = member.loss

    def cramped(batch, rng):
        if len(batch) > 5:
            raise torch.OutOfMemoryError
        learned.extend(batch)
        return loss(batch, rng)

    monkeypatch.setattr(member, "loss", cramped)
    Trainee(member, pairs, plan, [0]).advance(3, tick=lambda: None)  # one epoch
    assert all(pair in learned for pair in pairs)


@pytest.mark.parametrize("cursor", [False, True])
def test_decoding_step_by_step_agrees_with_reading_a_whole_target(cursor):
    model, _, pairs = ensemble()
    network = Network(replace(model.shape, cursor=cursor), backwards=True)
    sources = [pair.source for pair in pairs[:4]]
    with torch.no_grad():
        found = network.write(network.encode(sources), [30] * 4, width=8)
        for source, beams in zip(sources, found, strict=True):
            ended = [beam for beam in beams if len(beam.symbols) < 30]
            read = network.read([Pair(source, [*beam.symbols, END]) for beam in ended])
            expected = [-reading.losses.sum() for reading in read]
            assert [beam.log_prob for beam in ended] == pytest.approx(expected, abs=1e-4)


def test_a_nan_loss_is_a_clear_failure():
    model, plan, pairs = ensemble()
    model.members[0].encoder.merge.weight.data.fill_(torch.nan)
    with pytest.raises(EngineError, match="NaN"):
        Trainee(model.members[0], pairs, plan, [0]).advance(1, tick=lambda: None)


def test_training_ends_early_once_validation_stops_improving():
    model, plan, pairs = ensemble()
    frozen = replace(plan, steps=40, checks=20, rate=0.0, at_once=1)
    training = Training(Design(model, frozen), pairs, pairs, seed=0, on_progress=lambda _: None)
    [trainee] = training.run()
    assert trainee.standing.step < 35


@pytest.mark.parametrize("step", [100, 700])
def test_a_shortened_schedule_comes_down_from_where_it_is(step):
    planned = Schedule.of(1000)
    shortened = planned.shortened(step, 100)
    assert shortened.height(step) == pytest.approx(planned.height(step), abs=0.01)
    assert shortened.last_step == step + 100
    assert 0 < shortened.height(shortened.last_step) < 0.02
