"""Substring search that ignores case. The migrations make the trigram indexes that it uses."""

from itertools import product
from typing import Any

from django.db import connection
from django.db.models import Lookup, Q, TextField

from curation.models import Example

SIDES = {"": ("input", "output"), "input": ("input",), "output": ("output",)}
FEW = 5_000
TRIGRAM = 3

_BY_PHRASE = "SELECT rowid FROM curation_search WHERE curation_search MATCH %s"
_BY_START = "SELECT doc FROM curation_trigrams WHERE term >= %s AND term <= %s"
_LAST = chr(0x10FFFF)


@TextField.register_lookup
class Glob(Lookup):
    lookup_name = "glob"

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, column_parameters = self.process_lhs(compiler, connection)
        pattern, pattern_parameters = self.process_rhs(compiler, connection)
        return f"{column} GLOB {pattern}", (*column_parameters, *pattern_parameters)


def containing(text: str, side: str = "") -> Q:
    """A condition that any database can test row by row."""
    lookup, values = "icontains", [text]
    if connection.vendor == "sqlite" and not text.isascii():  # its LIKE folds only ASCII
        lookup, values = "glob", [f"*{''.join(map(_any_case, text))}*"]
    elif connection.vendor == "postgresql" and len(text) < TRIGRAM:  # no index, and UPPER is slow
        lookup, values = "contains", ["".join(each) for each in product(*map(_cases, text))]
    tests = [(f"{column}__{lookup}", value) for column in SIDES[side] for value in values]
    return Q(*tests, _connector=Q.OR)


def few_matches(text: str, side: str = "") -> set[int] | None:
    """Candidates from the index, over all datasets. None if there are many, or it cannot tell."""
    if connection.vendor == "postgresql":
        if len(text) < TRIGRAM:
            return None
        ids = list(Example.objects.filter(containing(text, side)).values_list("pk")[:FEW])
    elif len(text) >= TRIGRAM:
        phrase = text.replace('"', '""')
        ids = _ask(_BY_PHRASE, f'{{{" ".join(SIDES[side])}}}: "{phrase}"')
    else:
        spellings = {text, text.lower(), text.casefold()}
        ids = [row for start in spellings for row in _ask(_BY_START, start, start + _LAST * 2)]
    return {pk for (pk,) in ids} if len(ids) < FEW else None


def _ask(sql: str, *parameters: str) -> list[tuple[int]]:
    with connection.cursor() as cursor:
        cursor.execute(f"{sql} LIMIT {FEW}", parameters)
        return list(cursor.fetchall())


def _cases(character: str) -> set[str]:
    return {case for case in (character, character.lower(), character.upper()) if len(case) == 1}


def _any_case(character: str) -> str:
    cases = _cases(character)
    return f"[{''.join(cases)}]" if len(cases) > 1 or character in "*?[" else character
