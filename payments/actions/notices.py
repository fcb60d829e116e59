"""The mail that payments sends."""

import logging

from payments.models import Terms


def tell_budget_ran_out(terms: Terms) -> None:
    logging.getLogger(__name__).warning("The budget of %s is used up.", terms.dataset)
