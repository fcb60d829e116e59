"""Money without tasks, for the tests that are about the books alone."""

import csv
import io
import itertools

from django.db import transaction

from payments.actions.details import set_details
from payments.actions.reserving import lock_terms, pay, reserve, reverse
from payments.money import format_amount, parse_amount
from payments.queries.books import discrepancies_in
from payments.queries.earnings import earnings_of

PASSWORD = "a long enough password"
_numbers = itertools.count()


@transaction.atomic
def earn(team, user, amount):
    terms, reference = lock_terms(team.dataset), f"work:{next(_numbers)}"
    reserve(terms, {reference: parse_amount(amount, "It")})
    pay(terms, reference, user, "Answer")
    return reference


@transaction.atomic
def take_back(team, reference):
    return reverse(lock_terms(team.dataset), reference)


def give_details(user, address=None, method="paypal"):
    user.set_password(PASSWORD)
    user.save()
    address = address or f"paypal-{user.email}"
    return set_details(user, method=method, address=address, password=PASSWORD)


def holdings(team, user):
    """Balance, frozen and paid, from books that balance."""
    assert list(discrepancies_in(team.dataset)) == []
    earnings = earnings_of(user)
    return tuple(map(format_amount, (earnings.balance, earnings.frozen, earnings.paid)))


def references(payout):
    return [line.reference for line in payout.lines.order_by("user")]


def csv_rows(response):
    assert response.status_code == 200, response.content
    return list(csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig"), newline="")))
