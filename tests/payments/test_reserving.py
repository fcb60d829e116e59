import pytest
from django.db import IntegrityError, transaction

from payments.actions.reserving import lock_terms, move, pay, release, reserve, reverse
from payments.actions.terms import set_terms
from payments.models import Terms, Transfer


@pytest.fixture
def terms(team):
    set_terms(team.dataset, budget="1")
    with transaction.atomic():
        yield lock_terms(team.dataset)


def test_each_kind_has_its_price_and_all_but_a_proposal_grow_with_the_input():
    terms = Terms(rate=300, relabel_rate=0, review_rate=50, length_rate=100, review_length_rate=10)
    prices = [terms.price(kind, "é" * 2500) for kind in ("answer", "propose", "relabel", "review")]
    assert prices == [550, 300, 250, 75]


def test_a_payment_happens_once_and_again_after_its_reversal(team, terms):
    reserve(terms, {"work": 300_000})
    assert reverse(terms, "work")
    for _ in range(2):
        pay(terms, "work", team.contributor, "Answer")
        pay(terms, "work", team.contributor, "Answer")
        assert team.earnings(team.contributor) == ("0.30", "0.00")
        assert reverse(terms, "work")
        assert reverse(terms, "work")
        assert team.earnings(team.contributor) == ("0.00", "0.00")
        team.check_books()
    assert Transfer.objects.count() == 4
    release(terms, "work", "unknown")
    assert terms.committed == 0


def test_a_reservation_moves_at_as_much_as_the_budget_allows(team, terms):
    reserve(terms, {"answer": 800_000, "slot": 50_000})
    assert move(terms, "slot", "review", 900_000) == 200_000
    assert move(terms, "absent", "second review", 50_000) == 0
    assert move(terms, "review", "slot", 50_000) == 50_000
    assert terms.left == 150_000
    team.check_books()


def test_the_database_refuses_to_reserve_more_than_the_budget(terms):
    with pytest.raises(IntegrityError, match="within_budget"), transaction.atomic():
        reserve(terms, {"work": 1_000_001})
