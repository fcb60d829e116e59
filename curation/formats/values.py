"""Values on their way into texts and metadata. A number keeps its spelling throughout."""

import json
import re
from collections import Counter
from typing import Any

import orjson

from curation.formats import limits
from curation.formats.table import Fields, RowError

TOO_DEEP = f"is nested more than {limits.MAX_NESTING} levels deep"
_ESCAPED_NUL = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")


class Unusable:
    """A value that cannot be an input or an output, and is metadata only if it has a stand-in."""

    def __init__(self, problem: str, stand_in: str | None = None) -> None:
        self.problem = problem
        self.stand_in = stand_in


def not_a_number(spelling: str) -> Unusable:
    return Unusable(f"holds {spelling}, which JSON cannot store; write null or a text instead")


def _object(pairs: list[tuple[str, Any]]) -> Fields:
    fields = dict(pairs)
    if len(fields) < len(pairs):  # left alone, the last value would win in silence
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:
                fields[key] = Unusable(f"has the key {json.dumps(key)} more than once")
    return fields


EXACT_JSON = json.JSONDecoder(
    parse_int=orjson.Fragment,
    parse_float=orjson.Fragment,
    parse_constant=not_a_number,
    object_pairs_hook=_object,
)


def parse_json(text: str) -> Any:
    text = text.strip()
    try:
        value, end = EXACT_JSON.raw_decode(text)
    except json.JSONDecodeError as error:
        raise RowError(describe_broken(error)) from None
    except RecursionError:
        raise RowError(f"the JSON {TOO_DEEP}") from None
    if end < len(text):
        raise RowError(f"the JSON is broken (more follows its end, at character {end + 1})")
    return value


def describe_broken(error: json.JSONDecodeError) -> str:
    cause = error.msg.removesuffix(" at")
    return f"the JSON is broken or cut off ({cause} at character {error.colno})"


def as_text(value: object, role: str) -> str:
    """The value as it was written; "" for none."""
    if isinstance(value, str):
        if problem := limits.text_problem(value):
            raise RowError(f"the {role} {problem}")
        return value
    if value is None:
        return ""
    if isinstance(value, Unusable):
        raise RowError(f"the {role} {value.problem}")
    if isinstance(value, list | dict):
        kind = "a list" if isinstance(value, list) else "an object"
        raise RowError(f"the {role} is {kind}, not a text")
    return as_text(orjson.dumps(value).decode(), role)


def as_metadata(fields: Fields) -> str:
    """The fields as compact JSON; "" for none."""
    if not fields:
        return ""
    try:
        text = orjson.dumps(fields, default=_stand_in).decode()
    except orjson.JSONEncodeError as error:
        if isinstance(error.__cause__, RowError):
            raise error.__cause__ from None
        problem = TOO_DEEP if _is_too_deep(fields) else limits.HAS_SURROGATE
        raise RowError(f"the metadata {problem}") from None
    if len(text) > limits.MAX_METADATA_LENGTH:
        raise RowError(f"the metadata is longer than {limits.MAX_METADATA_LENGTH:,} characters")
    if "\\u0000" in text and _ESCAPED_NUL.search(text):
        raise RowError(f"the metadata {limits.HAS_NUL}")
    if text.count("{") + text.count("[") > limits.MAX_NESTING and _is_too_deep(fields):
        raise RowError(f"the metadata {TOO_DEEP}")
    return text


def merge_metadata(earlier: str, later: str) -> str:
    """The fields of both, of which the later win. Only those, if they are too long together."""
    if not earlier or later in ("", earlier):
        return earlier or later
    try:
        return as_metadata(parse_json(earlier) | parse_json(later))
    except RowError:
        return later


def _stand_in(value: Unusable) -> str:
    if value.stand_in is None:
        raise RowError(f"the metadata {value.problem}")
    return value.stand_in


def _is_too_deep(value: object, levels: int = limits.MAX_NESTING) -> bool:
    if not isinstance(value, list | dict):
        return False
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_too_deep(child, levels - 1) for child in children)
