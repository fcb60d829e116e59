import re

from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import User
from curation.models import Dataset
from payments.actions.recording import record_terms
from payments.actions.reserving import lock_terms
from payments.models import Terms
from payments.money import LARGEST, LARGEST_RATE, format_amount, parse_amount

LONGEST_DAYS = 90


@transaction.atomic
def set_terms(dataset: Dataset, author: User | None = None, /, **texts: str) -> Terms:
    """Change those of Terms.AMOUNTS and Terms.DAYS that are given. "" or "none" unsets one."""
    terms = lock_terms(dataset)
    before, texts_before = terms.budget, terms.as_texts()
    for name, text in texts.items():
        setattr(terms, name, _parse(name, text.strip()))
    if not terms.affords(0):
        raise ValidationError(
            f"The budget cannot be less than the {format_amount(terms.committed)} "
            "that is already earned or reserved."
        )
    if terms.budget is None or terms.budget > (before or 0):
        terms.ran_out_at = None
    terms.save()
    record_terms(terms, author, texts_before)
    return terms


def _parse(name: str, text: str) -> int | None:
    field = next(field for field in Terms._meta.fields if field.name == name)
    what = f"The {field.verbose_name}"
    if name in Terms.DAYS:
        if not re.fullmatch(r"[0-9]{1,3}", text) or not 1 <= int(text) <= LONGEST_DAYS:
            raise ValidationError(f"{what} must be a number of days from 1 to {LONGEST_DAYS}.")
        return int(text)
    if text.lower() in ("", "none"):
        return None if field.null else 0
    return parse_amount(text, what, most=LARGEST if name == "budget" else LARGEST_RATE)
