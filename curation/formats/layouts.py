"""Layouts that bury the pair in a row: our own exports, chat, Alpaca and Label Studio."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from curation.formats import label_studio
from curation.formats.formula_guard import unguard
from curation.formats.records import ExportRow, ReadOptions, Refusal
from curation.formats.table import Fields, Row, RowError, Table, fields_of, peek
from curation.formats.values import as_text, parse_json

ALPACA_INPUT = "instruction + input"
CHAT_KEYS = ("messages", "conversations")
CHAT_ROLES = {"human": "user", "gpt": "assistant", "model": "assistant", "developer": "system"}

Reshape = Callable[[Fields], list[Fields]]


def flatten(table: Table, options: ReadOptions) -> Table:
    """The table with its input and output in columns of their own."""
    first, rows = peek(table.rows)
    table, sample = replace(table, rows=rows), fields_of(first)
    columns = set(table.columns)
    if columns.issuperset(ExportRow._fields):
        return _own_export(table)
    if label_studio.is_export(sample):
        tasks = label_studio.Tasks(sample, options)
        rows = _reshaped(rows, tasks.flatten)
        return Table("Label Studio", tasks.columns, rows, tasks.input_column, tasks.output_column)
    for key in CHAT_KEYS:
        if "input" not in columns and any(isinstance(row.get(key), list) for row in sample):
            return _chat(table, key)
    if "instruction" in columns and (context := columns & {"input", "context"}):
        return _alpaca(table, max(context), options)
    return table


def _reshaped(rows: Iterator[Row | Refusal], reshape: Reshape) -> Iterator[Row | Refusal]:
    for row in rows:
        if isinstance(row, Refusal):
            yield row
            continue
        line, fields = row
        try:
            for flat in reshape(fields):
                yield line, flat
        except RowError as error:
            yield Refusal(line, str(error))


def _own_export(table: Table) -> Table:
    guarded = table.format == "CSV"

    def reshape(fields: Fields) -> list[Fields]:
        fields.pop("contributor", None)  # credit belongs to the site where the work was done
        if guarded:
            fields |= {key: unguard(fields[key]) for key in ("input", "output") if key in fields}
        if alternatives := _parsed(fields.pop("alternatives", None)):
            further = alternatives if isinstance(alternatives, list) else [alternatives]
            fields["output"] = [fields.get("output"), *further]
        if metadata := _parsed(fields.pop("metadata", None)):
            fields["metadata"] = metadata
        return [fields]

    columns = [name for name in table.columns if name not in ("contributor", "alternatives")]
    return replace(table, columns=columns, rows=_reshaped(table.rows, reshape))


def _parsed(value: Any) -> Any:
    """Formats without nesting hold lists and objects as JSON text."""
    return parse_json(value) if isinstance(value, str) and value.startswith(("[", "{")) else value


def _chat(table: Table, key: str) -> Table:
    def reshape(fields: Fields) -> list[Fields]:
        messages = fields.pop(key, None)
        if not isinstance(messages, list) or not all(isinstance(one, dict) for one in messages):
            raise RowError(f'"{key}" is not a list of messages')
        roles = [_role(message) for message in messages]
        if roles[roles[:1] == ["system"] :] not in (["user"], ["user", "assistant"]):
            raise RowError(
                f"the conversation's turns are {', '.join(roles[:8]) or 'missing'}, but a pair is "
                "one user message and one assistant message; split or shorten it"
            )
        return [fields | dict(zip(roles, map(_content, messages), strict=True))]

    columns = ["user", "assistant", *(column for column in table.columns if column != key)]
    return Table("Chat", columns, _reshaped(table.rows, reshape), "user", "assistant")


def _role(message: Fields) -> str:
    role = as_text(message.get("role", message.get("from")), "role").strip().lower()
    return CHAT_ROLES.get(role, role)


def _content(message: Fields) -> Any:
    content = message.get("content", message.get("value"))
    if message.get("tool_calls"):
        raise RowError("a message calls a tool, which a pair cannot hold")
    if not isinstance(content, list):
        return content
    if not all(isinstance(part, dict) and "text" in part for part in content):
        raise RowError("a message has a part that is not text")
    return "".join(as_text(part["text"], "message") for part in content)


def _alpaca(table: Table, context: str, options: ReadOptions) -> Table:
    def reshape(fields: Fields) -> list[Fields]:
        parts = [as_text(fields.pop(key, None), key) for key in ("instruction", context)]
        fields[ALPACA_INPUT] = "\n\n".join(part for part in parts if part.strip())
        return [fields]

    table = replace(table, format="Alpaca", columns=[*table.columns, ALPACA_INPUT])
    if options.input_column not in ("", ALPACA_INPUT):
        return table
    return replace(table, rows=_reshaped(table.rows, reshape), input_column=ALPACA_INPUT)
