"""Substring search that ignores case. The migrations make the trigram indexes that it uses."""

from typing import Any

from django.db import connection
from django.db.models import Lookup, Q, QuerySet, TextField

from curation.models import Example

SIDES = {"": ("input", "output"), "input": ("input",), "output": ("output",)}
FEW_MATCHES = 5_000


@TextField.register_lookup
class Glob(Lookup):  # type: ignore[type-arg]
    lookup_name = "glob"

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, column_parameters = self.process_lhs(compiler, connection)
        pattern, pattern_parameters = self.process_rhs(compiler, connection)
        return f"{column} GLOB {pattern}", [*column_parameters, *pattern_parameters]


def containing(text: str, side: str = "") -> Q:
    """A condition that any database can test row by row."""
    lookup, value = "icontains", text
    if connection.vendor == "sqlite" and not text.isascii():  # its LIKE folds only ASCII
        lookup, value = "glob", f"*{''.join(map(_either_case, text))}*"
    return Q(*((f"{column}__{lookup}", value) for column in SIDES[side]), _connector=Q.OR)


def search(examples: QuerySet[Example], text: str, side: str = "") -> QuerySet[Example]:
    """Few matches are fetched by the index. Many are met soonest by reading in page order."""
    if connection.vendor == "sqlite" and len(text) >= 3:
        phrase = text.replace('"', '""')
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT rowid FROM curation_search WHERE curation_search MATCH %s LIMIT %s",
                [f'{{{" ".join(SIDES[side])}}}: "{phrase}"', FEW_MATCHES],
            )
            ids = [row[0] for row in cursor.fetchall()]
        if len(ids) < FEW_MATCHES:
            return examples.filter(pk__in=ids)
    return examples.filter(containing(text, side))


def _either_case(character: str) -> str:
    cases = {case for case in (character, character.lower(), character.upper()) if len(case) == 1}
    return f"[{''.join(cases)}]" if len(cases) > 1 or character in "*?[" else character
