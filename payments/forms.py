"""Amounts stay text here: the actions parse them."""

import uuid
from typing import Any

from django import forms

from payments.models import Method
from payments.queries.payouts import DEFAULT_MINIMUM


def _amount(label: str, help_text: str = "", *, empty: str = "", **options: Any) -> forms.CharField:
    widget = forms.TextInput({"inputmode": "decimal", "placeholder": empty, "autocomplete": "off"})
    return forms.CharField(
        label=label, help_text=help_text, required=not empty, widget=widget, **options
    )


class TermsForm(forms.Form):
    rate = _amount("Answer", "Paid once it is approved.", empty="Unpaid")
    propose_rate = _amount("Proposal", empty="As an answer")
    relabel_rate = _amount("Relabel", empty="As an answer")
    review_rate = _amount("Review", "Paid whatever it decides.", empty="Unpaid")
    length_rate = _amount("Answer or relabel", empty="None")
    review_length_rate = _amount("Review", empty="None")
    budget = _amount("Budget", "The most that this dataset may ever spend.", empty="No limit")
    review_days = forms.CharField(
        label="Days to review", help_text="Then unreviewed work is paid, though not accepted."
    )
    appeal_days = forms.CharField(
        label="Days to appeal", help_text="The price of rejected work stays reserved so long."
    )


class TargetForm(forms.Form):
    hourly_target = _amount("Target per hour", empty="None")


class AdjustmentForm(forms.Form):
    email = forms.CharField(label="E-mail address", widget=forms.EmailInput)
    kind = forms.ChoiceField(
        choices=[
            ("bonus", "Bonus"),
            ("correction", "Correction: add"),
            ("deduction", "Correction: take back"),
        ]
    )
    amount = _amount("Amount")
    reason = forms.CharField(help_text="The person reads it on their statement.")
    key = forms.CharField(widget=forms.HiddenInput, initial=uuid.uuid4)


class DetailsForm(forms.Form):
    method = forms.ChoiceField(label="Pay me by", choices=Method.choices)
    address = forms.CharField(
        label="To",
        help_text="The e-mail address of your PayPal account. For a bank: your name and account.",
    )
    password = forms.CharField(
        label="Your Teachset password",
        help_text="It confirms that the change is yours.",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )


class PreviewForm(forms.Form):
    minimum = _amount("Minimum", empty=DEFAULT_MINIMUM, empty_value=DEFAULT_MINIMUM)
    without_details = forms.BooleanField(
        label="Include people without payout details, whom I pay another way", required=False
    )


class FreezeForm(PreviewForm):
    through = forms.IntegerField(min_value=0)


class PayoutFileForm(forms.Form):
    format = forms.TypedChoiceField(
        choices=[(name, name) for name in ("csv", "xlsx", "paypal")],
        required=False,
        empty_value="csv",
    )
    part = forms.IntegerField(required=False, help_text="Of PayPal's files, each of 5,000 lines.")


class StatementForm(forms.Form):
    before = forms.IntegerField(required=False, min_value=1)


class SheetForm(forms.Form):
    format = forms.TypedChoiceField(
        choices=[(name, name) for name in ("csv", "xlsx")], required=False, empty_value="csv"
    )


class AccountingForm(SheetForm):
    rows = forms.TypedChoiceField(
        choices=[(name, name) for name in ("summary", "ledger")],
        required=False,
        empty_value="summary",
        help_text="By month and person, or every transfer.",
    )
