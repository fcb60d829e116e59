"""One value for the many spellings of a number."""

import re
from decimal import Decimal, localcontext

_SEPARATOR = r"(?:[,_' \u00a0\u2009\u202f]|\\[, ]|\{,\})"
_PLAIN = rf"(?:[1-9]\d{{0,2}}(?:{_SEPARATOR}\d{{3}}){{1,12}}(?!\d)|\d{{1,60}})(?:\.\d{{1,60}})?"
_EXPONENT = r"[-−]?\d{1,3}(?!\d)"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_POWER = (
    rf"[ ]?(?:\^|\*\*)[ ]?(?:\{{ ?{_EXPONENT} ?\}}|\({_EXPONENT}\)|{_EXPONENT})"
    rf"|⁻?[{_RAISED}]{{1,3}}"
)
_TIMES = r"[ ]?(?:[*×·⋅x]|\\cdot|\\times)[ ]?"
_ROUND = rf"10{{0,2}}(?:{_SEPARATOR}?000){{1,12}}(?!{_SEPARATOR}?\d{{3}}|\.?\d)"
NUMBER = (
    rf"(?:(?:(?P<factor>{_PLAIN}){_TIMES})?"
    rf"(?:(?P<base>[1-9]\d?)(?P<power>{_POWER})|(?P<round>{_ROUND})(?![eE]\d))"
    rf"|(?P<mantissa>{_PLAIN})[eE]\+?(?P<tens>{_EXPONENT}))"
    r"(?:[ ]?(?P<offset>[-−+][ ]?\d{1,2})(?![\d^*]|[.,]\d))?"  # as in 10^9 + 7
    rf"|(?P<plain>{_PLAIN})(?:[ ](?P<scale>thousand|million|billion))?"
)

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_TEENS = "fifteen sixteen seventeen eighteen nineteen twenty"
_TENS = "thirty forty fifty sixty seventy eighty ninety hundred"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
WORDS = {
    **{word: value for value, word in enumerate(f"{_SMALL} {_TEENS}".split())},
    **{word: value * 10 for value, word in enumerate(_TENS.split(), 3)},
    **{word: value for value, word in enumerate(_ORDINALS.split(), 1)},
    **dict.fromkeys(["twice", "double", "half", "both", "pair", "squared"], 2),
    **{"thousand": 10**3, "million": 10**6, "billion": 10**9},
}
_TO_ASCII = str.maketrans(_RAISED + "⁻−", "0123456789--")


def value_of(number: re.Match[str]) -> str:
    with localcontext(prec=120):
        if number["plain"]:
            return _spelled(_decimal(number["plain"]) * WORDS.get(number["scale"], 1))
        factor = _decimal(number["factor"] or number["mantissa"] or "1")
        base = _decimal(number["base"] or number["round"] or "10")
        power = base ** _decimal(number["power"] or number["tens"] or "1")
        return _spelled(factor * power + _decimal(number["offset"] or "0"))


def parts_of(number: re.Match[str]) -> tuple[str, ...]:
    """The other reading of 1,100: a list of two numbers."""
    parts = re.split("[, ]", number["plain"] or "")
    return tuple(parts) if len(parts) > 1 and all(part[0] != "0" for part in parts) else ()


def plus(value: str, step: int) -> str:
    with localcontext(prec=120):
        return _spelled(Decimal(value) + step)


def _spelled(value: Decimal) -> str:
    return f"{value.normalize():f}"


def _decimal(text: str) -> Decimal:
    return Decimal(re.sub(r"[^-\d.]", "", text.translate(_TO_ASCII)))
