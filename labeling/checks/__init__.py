"""What a concise rewrite may have lost. These are warnings: a person decides. Knows no Django."""

from itertools import islice

from labeling.checks.form import hardly_shorter, length_ratio, unbalanced_maths
from labeling.checks.losses import missing_constraints, missing_numbers, missing_variables
from labeling.checks.statement import Statement, read_original
from labeling.checks.warning import Warning

__all__ = ["Warning", "length_ratio", "warnings_for"]

MOST_OF_A_KIND = 20


def warnings_for(original: str, rewrite: str) -> list[Warning]:
    if not rewrite.strip():
        return []
    before, after = read_original(original), Statement(rewrite)
    constraints = list(islice(missing_constraints(before, after), MOST_OF_A_KIND))
    numbers = (each for each in missing_numbers(before, after) if not each.is_within(constraints))
    return [
        *unbalanced_maths(original, rewrite),
        *constraints,
        *islice(numbers, MOST_OF_A_KIND),
        *islice(missing_variables(before, after), MOST_OF_A_KIND),
        *hardly_shorter(original, rewrite),
    ]
