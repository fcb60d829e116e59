import pytest

from benchmarks.pay.open_site import Scenario, play

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)
PRICE = 300_000


@pytest.mark.parametrize(
    ("scenario", "answers_paid"),
    [
        (Scenario("reviewed", a_day=6), 0),
        (Scenario("gold alone", has_reviewers=False, has_gold=True), 0),
        (Scenario("neglected", has_reviewers=False), 5),  # the qualification, at the deadline
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_spammer_is_stopped_after_five_answers(database, tmp_path, scenario, answers_paid):
    outcome = play(scenario, tmp_path, accounts=1, a_day=3, days=9, seed=0)
    assert (outcome.junk, outcome.junk_accepted) == (5, 0)
    assert outcome.junk_pay == answers_paid * PRICE
    assert outcome.honest_pay >= 5 * PRICE


def test_gold_pauses_a_stranger_who_turns_to_junk_before_the_deadline_pays(database, tmp_path):
    scenario = Scenario("turncoat", has_reviewers=False, has_gold=True, honest_answers=5)
    outcome = play(scenario, tmp_path, accounts=1, a_day=12, days=9, seed=0)
    assert outcome.junk > 5
    assert outcome.junk_pay == 0
