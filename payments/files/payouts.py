"""What an owner takes to PayPal or to the bank."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import StreamingHttpResponse

from payments.files.sheets import as_csv, download, number, sheet
from payments.models import Line, Method, Payout
from payments.money import MILLION, format_amount, smallest_coin
from payments.queries.payouts import lines_in

PAYPAL_ROWS = 5000  # the most that one file may hold
COLUMNS = ("reference", "person", "method", "address", "amount", "currency", "status")


def payout_file(payout: Payout, format: str, part: int | None = None) -> StreamingHttpResponse:
    name = f"{payout.dataset.slug}-payout-{payout.pk}"
    if format == "paypal":
        part = part or 1
        return download(f"{name}-paypal-{part}", "csv", [_for_paypal(payout, part)])
    rows = (
        (
            line.reference,
            str(line.user),
            line.details.method if line.details else "",
            line.details.address if line.details else "",
            number(line.amount),
            settings.CURRENCY,
            "" if line.state == Line.State.FROZEN else line.state,  # to be filled in and uploaded
        )
        for line in lines_in(payout)
    )
    return sheet(name, format, COLUMNS, rows)


def paypal_parts(payout: Payout) -> list[int]:
    """The numbers of the PayPal files that still hold something."""
    states = lines_in(payout).filter(details__method=Method.PAYPAL).values_list("state", flat=True)
    waiting = (index for index, state in enumerate(states) if state == Line.State.FROZEN)
    return sorted({index // PAYPAL_ROWS + 1 for index in waiting})


def _for_paypal(payout: Payout, part: int) -> bytes:
    """Payouts Web's format, with no header. A line that has its result is not sent again."""
    if part not in paypal_parts(payout):
        raise ValidationError(f"No line of this payout waits in PayPal file {part}.")
    lines = lines_in(payout).filter(details__method=Method.PAYPAL)
    note = " ".join(f"Your work on {payout.dataset.name}".split())
    currency = settings.CURRENCY
    return as_csv(
        (line.details.address, _coins(line.amount), currency, line.reference, note, "PAYPAL")
        for line in lines[(part - 1) * PAYPAL_ROWS : part * PAYPAL_ROWS]
        if line.details and line.state == Line.State.FROZEN
    )


def _coins(amount: int) -> str:
    return str(amount // MILLION) if smallest_coin() == MILLION else format_amount(amount)
