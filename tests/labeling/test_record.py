import random

from hypothesis import given
from hypothesis import strategies as st

from curation.text import same
from labeling import record, slips
from labeling.models import Policy


@given(st.integers(0, 200), st.integers(0, 200))
def test_the_errors_expected_in_unreviewed_work_stay_within_what_is_tolerated(right, wrong):
    share = record.review_share([True] * right + [False] * wrong, Policy())
    assert share >= record.LEAST_REVIEWED
    assert (1 - share) * wrong <= 0.005 * (right + wrong)
    assert share == 1 or right + wrong >= 50


def test_a_careful_person_is_not_paused_by_bad_luck_and_a_guesser_soon_is():
    rng = random.Random(0)

    def answers_until_paused(error):
        marks = []
        while len(marks) < 2000 and not record.drop_in_quality(marks, Policy()):
            marks.insert(0, rng.random() > error)
        return len(marks)

    assert [answers_until_paused(0.04) for _ in range(10)] == [2000] * 10
    assert max(answers_until_paused(0.9) for _ in range(10)) == 10


@given(st.text(min_size=1).filter(str.strip))
def test_a_slip_is_never_the_right_answer(output):
    assert not same(slips.with_slip([output]), output)
