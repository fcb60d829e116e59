"""A seeded random walk, with the books checked after every step. TEST_WALKS=50 takes more seeds."""

import os
import random
from collections import Counter
from contextlib import suppress

import pytest
import time_machine
from django.core.exceptions import ValidationError
from django.utils import timezone

from dashboard.pay.checking import discrepancies_in
from labeling.models import Assignment
from payments.models import Account, Line, Reservation, Transfer
from payments.queries.earnings import earnings_of
from payments.queries.spending import terms_of
from tests.payments.walk import WEIGHTS, Walk

STEPS = 250


def check_properties(walk, prices):
    """Worked out from the transfers alone, so that it does not rest on `check-ledger`."""
    balances, for_work, earned = Counter(), Counter(), Counter()
    accounts = Account.objects.in_bulk()
    for source, target, amount, reference in Transfer.objects.values_list(
        "source", "target", "amount", "reference"
    ):
        balances.update({source: -amount, target: amount})
        for payer, payee, change in ((source, target, amount), (target, source, -amount)):
            if accounts[payer].kind == "spending":
                earned[accounts[payee].user_id] += change
                for_work[reference] += change
    assert {pk: each.balance for pk, each in accounts.items()} == {
        pk: balances[pk] for pk in accounts
    }
    assert sum(account.balance for account in accounts.values()) == 0

    reserved = sum(Reservation.objects.values_list("amount", flat=True))
    assert earned.total() + reserved <= terms_of(walk.dataset).budget

    for pk, price in Assignment.objects.values_list("pk", "price"):
        assert price == prices.setdefault(pk, price)
        assert for_work[f"assignment:{pk}"] in (0, price)

    lines = list(Line.objects.filter(state="paid"))
    for user in {*walk.people, *walk.reviewers}:
        paid = sum(line.amount for line in lines if line.user_id == user.pk)
        shown = earnings_of(user)
        assert (earned[user.pk], shown.paid) == (paid + shown.owed, paid)


@pytest.mark.parametrize("seed", range(int(os.environ.get("TEST_WALKS", 1))))
def test_whatever_people_do_every_cent_is_accounted_for(team, database, seed):
    random.seed(f"{seed} {'DATABASE_URL' in database}")
    done, prices = Counter(), {}
    with time_machine.travel(timezone.now()) as clock:
        walk = Walk(team, clock)
        for step, move in enumerate(random.choices([*WEIGHTS], WEIGHTS.values(), k=STEPS)):
            print(step, move)
            with suppress(ValidationError):
                done[move] += bool(getattr(walk, move)())
            check_properties(walk, prices)
            assert list(discrepancies_in(team.dataset)) == []
    print(done)
    assert len(+done) >= len(WEIGHTS) * 0.75, "the walk got stuck"
    team.check_counts()
