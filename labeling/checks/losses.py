"""Checks for what the original says and the rewrite does not."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from labeling.checks.statement import Statement
from labeling.checks.tokens import INDICES, Kind, Token
from labeling.checks.warning import Span, Warning, quoted

LONGEST_ID = 60


def missing_numbers(original: Statement, rewrite: Statement) -> Iterator[Warning]:
    kept = rewrite.mentions | {"0", "1"}  # these have too many wordings: "a", "positive", "empty"
    lost = [
        token
        for token in original.of_kind(Kind.NUMBER)
        if token.value not in kept and not (token.parts and kept.issuperset(token.parts))
    ]
    for value, spans in _places(lost).items():
        yield _missing("number", value, original.plainly(spans[0]), spans)


def missing_variables(original: Statement, rewrite: Statement) -> Iterator[Warning]:
    places = _places(original.of_kind(Kind.VARIABLE))
    kept = {token.value for token in rewrite.of_kind(Kind.VARIABLE)}
    for name, spans in places.items():
        is_recased = name.swapcase() in kept and name.swapcase() not in places
        is_needed = len(spans) > 1 and name not in INDICES  # used once, a name need not be given
        if is_needed and name not in kept and not is_recased:
            yield _missing("variable", name, name, spans)


def missing_constraints(original: Statement, rewrite: Statement) -> Iterator[Warning]:
    stated = set(rewrite.limits)
    for constraint in original.constraints:
        lost = [
            limit
            for limit in constraint.limits
            if not (limit in stated or limit.goes_without_saying or rewrite.says_in_words(limit))
        ]
        if lost:
            stated.update(lost)  # one warning, however often the original repeats it
            span = constraint.span
            yield _missing("constraint", str(lost[0]), original.plainly(span), [span])


def _places(tokens: Iterable[Token]) -> dict[str, list[Span]]:
    places = defaultdict(list)
    for token in tokens:
        places[token.value].append((token.start, token.end))
    return places


def _missing(what: str, key: str, written: str, spans: list[Span]) -> Warning:
    message = f"The {what} {quoted(written)} is missing."
    return Warning(f"missing-{what}:{key}"[:LONGEST_ID], message, tuple(spans))
