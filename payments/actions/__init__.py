"""The only writer of money. It knows work by a reference, and nothing of tasks."""

from payments.actions.reserving import lock_terms, mark_pending, move, pay, release, reserve
from payments.actions.terms import set_terms
from payments.models import Terms

__all__ = ["lock_terms", "mark_pending", "pay", "release", "reprice", "reserve", "set_terms"]


def reprice(terms: Terms, reference: str, amount: int) -> int:
    return move(terms, reference, reference, amount)
