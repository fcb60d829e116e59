import pytest

from curation.models import Example
from curation.queries.examples import suspects_of
from dashboard import curating
from tests.team import browser_of


@pytest.fixture
def check(team):
    team.load(("4", "VI"), ("5", "V"), ("9", "XI"), split="train")
    for text, score, suggestion in (("4", 9, "IIII"), ("5", 8, "X"), ("9", 7, "IX")):
        Example.objects.filter(input=text).update(score=score, suggestion=suggestion)
    browser = browser_of(team.reviewer)

    def check(example, **typed):
        shown = {"id": example.pk, "seen": example.change_id, "output": example.output}
        return browser.post("/d/roman/suspects/", shown | typed).text

    return check


def test_a_suspect_is_corrected_confirmed_or_given_the_models_answer(team, check):
    team.vouch("relabel", "4", "5")
    assert '">5</div>' in check(team.example("4"), output="IV")
    assert '">9</div>' in check(team.example("5"))
    assert "No suspect is left" in check(team.example("9"), suggestion="")
    assert team.pairs() == {"4": "IV", "5": "V", "9": "IX"}
    assert team.next_task() is None  # nobody is paid to check them again


def test_a_skipped_suspect_stays_one(team, check):
    assert '">5</div>' in check(team.example("4"), skip="")
    assert '">9</div>' in check(team.example("5"), skipped=1)
    assert [example.input for example in suspects_of(team.dataset)] == ["4", "9"]


def test_a_label_that_changed_meanwhile_is_neither_confirmed_nor_overwritten(team, check):
    seen = team.example("4")
    curating.edit(team.example("4"), team.owner, output="IV", reason="Swapped")
    assert "Someone changed this example" in check(seen)
    assert (team.example("4").output, team.example("4").is_confirmed) == ("IV", False)
