"""The only writer of money. It knows work by a reference, and nothing of tasks."""

from payments.actions.reserving import lock_terms
from payments.actions.terms import set_terms

__all__ = ["lock_terms", "set_terms"]
