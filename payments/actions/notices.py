"""The mail that payments sends."""

from django.conf import settings
from django.urls import reverse

from accounts.models import User
from curation.models import Dataset
from curation.queries.members import owners_of
from jobs.mail import send_later
from payments.models import Line, PayoutDetails, Terms
from payments.money import with_currency


def tell_budget_ran_out(terms: Terms) -> None:
    dataset = terms.dataset
    for owner in owners_of(dataset):
        send_later(
            owner.email,
            f"The budget of {dataset.name} is used up",
            f"{with_currency(terms.committed)} of the budget of {dataset.name} is earned or "
            "reserved, and the rest does not cover another task. New work is paused; reviews go on."
            f"\n\nTo go on, raise the budget: {_link('pay', dataset.slug)}\n",
        )


def tell_details_changed(user: User, details: PayoutDetails) -> None:
    """The address itself stays out of the mail."""
    send_later(
        user.email,
        "Your payout details were changed",
        f"Your payout details were changed on {details.created_at:%Y-%m-%d at %H:%M} UTC: "
        f"{_link('payout-details')}\n\n"
        "If that was not you, change your password, set them back and tell the dataset's owner.\n",
    )


def tell_payout_failed(dataset: Dataset, line: Line, reason: str) -> None:
    send_later(
        line.user.email,
        f"A payout from {dataset.name} did not go through",
        f"The {with_currency(line.amount)} is back in your balance, for the next payout. "
        f"{reason}\n\n"
        f"Please check your payout details: {_link('payout-details')}\n",
    )


def _link(page: str, *parts: str) -> str:
    return f"{settings.SITE_URL}{reverse(page, args=parts)}"
