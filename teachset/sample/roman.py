import random

NUMERALS = {
    "M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90,
    "L": 50, "XL": 40, "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1,
}  # fmt: skip

GUIDELINES = """\
Write the number in **Roman numerals**, in capitals and without spaces.

| I | V | X | L | C | D | M |
|---|---|---|---|---|---|---|
| 1 | 5 | 10 | 50 | 100 | 500 | 1000 |

Fours and nines subtract: 4 is `IV`, 90 is `XC`, 400 is `CD`.

For example, 1193 is 1000 + 100 + 90 + 3, which is `MCXCIII`.
"""


def to_roman(number: int) -> str:
    text = ""
    for numeral, value in NUMERALS.items():
        count, number = divmod(number, value)
        text += numeral * count
    return text


def with_slip(numeral: str, rng: random.Random) -> str:
    """The numeral with one letter wrong, as a hurried person might type it."""
    at = rng.randrange(len(numeral))
    return numeral[:at] + rng.choice("IVXLCDM".replace(numeral[at], "")) + numeral[at + 1 :]
