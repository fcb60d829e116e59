"""A sheet stores a number and shows it through a format. Only an exact reading is a text."""

import re
from decimal import Decimal

lazy from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
lazy from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from curation.formats.values import Unusable

GENERAL = 0
SHEET_DIGITS = 15
FIX = "format the column as Text and type it again, or save the sheet as CSV"
_FIXED_POINT = re.compile(r"(0+)(?:\.(0+))?(%?)")


def read_number(stored: str, code: str, *, epoch_1904: bool) -> str | Unusable:
    """The number as the sheet shows it, where that is the same for everyone and hides nothing."""
    number = Decimal(f"{float(stored):.{SHEET_DIGITS}g}")
    exact = f"{number:f}"
    if abs(number) >= 10**SHEET_DIGITS:
        return Unusable(f"has more digits than a sheet keeps ({stored}); {FIX}", stored)
    if code.lower() in ("general", "@"):
        return exact
    if pattern := _FIXED_POINT.fullmatch(code):
        whole, decimals, percent = pattern.groups("")
        scaled = number * 100 if percent else number
        digits = len(whole) + (len(decimals) + 1 if decimals else 0) + (scaled < 0)
        shown = f"{scaled:0{digits}.{len(decimals)}f}"
        if Decimal(shown) == scaled:
            return shown + percent
    elif moment := _iso_moment(float(stored), code, epoch_1904):
        if code.lower().replace("\\", "").removesuffix(";@") == "yyyy-mm-dd" and "T" not in moment:
            return moment
        return Unusable(f"is a date or time ({moment}), whose spelling is lost; {FIX}", moment)
    return Unusable(f'is the number {exact} shown in the format "{code}"; {FIX}', exact)


def builtin_format(number: int) -> str:
    if number == GENERAL:  # as most cells are, which spares them loading openpyxl
        return "General"
    return BUILTIN_FORMATS.get(number, f"number {number}")


def _iso_moment(serial: float, code: str, epoch_1904: bool) -> str:
    """The date or time that the number stands for; "" if it is neither."""
    if not is_date_format(code):
        return ""
    try:
        moment = from_excel(serial, MAC_EPOCH if epoch_1904 else WINDOWS_EPOCH)
    except OverflowError:
        return ""
    return moment.isoformat().removesuffix("T00:00:00")
