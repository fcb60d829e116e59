"""The checks on an answer, the same on the page and through the API."""

import regex
from django.core.exceptions import ValidationError

from curation.models import Dataset
from curation.text import comparable, same
from labeling.checks import Warning, warnings_for
from labeling.models import Policy

PATTERN_SECONDS = 0.2


def check_answer(policy: Policy, output: str, what: str = "The answer") -> None:
    if problem := rule_broken(policy, output):
        raise ValidationError(f"{what} {problem}.")


def warnings_about(dataset: Dataset, input: str, output: str) -> list[Warning]:
    """What may be amiss, which a person can dismiss. An exact answer is right or wrong."""
    return [] if dataset.traits.is_exact else warnings_for(input, output)


def rule_broken(policy: Policy, output: str) -> str | None:
    text = comparable(output)
    if len(text) < policy.shortest:
        return f"needs at least {policy.shortest:,} characters, and has {len(text):,}"
    if 0 < policy.longest < len(text):
        return f"may have at most {policy.longest:,} characters, and has {len(text):,}"
    if policy.alphabet and (strays := _outside(policy.alphabet, text)):
        return f"may not contain {', '.join(strays[:5])}"
    try:
        if policy.pattern and not regex.fullmatch(policy.pattern, text, timeout=PATTERN_SECONDS):
            return f"does not match the pattern {policy.pattern}"
    except TimeoutError:
        return "takes too long to match with the pattern. Tell an owner"
    return None


def _outside(alphabet: str, text: str) -> list[str]:
    allowed = set(alphabet) | set(comparable(alphabet))
    names = {" ": "a space", "\n": "a line break", "\t": "a tab"}
    return [
        names.get(letter) or (f"“{letter}”" if letter.isprintable() else f"U+{ord(letter):04X}")
        for letter in dict.fromkeys(text)
        if letter not in allowed
    ]


def is_correction(dataset: Dataset, edit: str, output: str) -> bool:
    """Whether a reviewer's edit shows the output to be wrong. A rewrite can always be polished."""
    return bool(edit) and dataset.traits.is_exact and not same(edit, output)
