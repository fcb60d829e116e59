from dataclasses import replace

import pytest

from trainer.engine.examples import Example
from trainer.engine.interface import Answer
from trainer.engine.scratch.precedents import Precedents

TRAIN = [Example(0, "mala", "maːla"), Example(1, "malo", "maːlo"), Example(2, "mesa", "mesa")]
PRECEDENTS = replace(Precedents.of(TRAIN), weight=1)
ANSWERS = [Answer("mali", 0.6), Answer("maːli", 0.3)]


def test_examples_with_the_same_stem_settle_a_close_call():
    best, second = PRECEDENTS.rerank("mali", ANSWERS)
    assert best.text == "maːli"
    assert best.confidence + second.confidence == pytest.approx(0.9)


def test_an_input_like_no_other_keeps_its_answers():
    assert PRECEDENTS.rerank("zali", ANSWERS) == ANSWERS


def test_a_label_is_no_precedent_for_itself():
    answers = [Answer("meza", 0.6), Answer("mesa", 0.3)]
    assert PRECEDENTS.rerank("mesa", answers)[0].text == "meza"


def test_precedents_are_kept_only_if_they_help_on_validation():
    assert PRECEDENTS.tuned([Example(3, "mali", "maːli")], [ANSWERS]).weight > 0
    assert PRECEDENTS.tuned([Example(3, "mali", "mali")], [ANSWERS]) == Precedents()
    assert PRECEDENTS.tuned([], []) == Precedents()
