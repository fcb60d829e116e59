"""From a table's rows to records, the same for every format."""

from collections.abc import Iterator
from dataclasses import replace

from curation.formats import names
from curation.formats.columns import likely_outputs
from curation.formats.records import NO_COLUMN, ReadOptions, Record, Refusal
from curation.formats.table import Fields, RowError, Table
from curation.formats.values import as_metadata, as_text


def map_rows(table: Table, options: ReadOptions) -> Iterator[Record | Refusal]:
    seen = set(table.columns)
    for row in table.rows:
        if isinstance(row, Refusal):
            yield row
            continue
        line, fields = row
        if not seen.issuperset(fields):
            options = _with_late_columns(options, [key for key in fields if key not in seen])
            seen = {*table.columns, *fields}
        try:
            yield _record(line, fields, options)
        except RowError as error:
            yield Refusal(line, str(error))


def _with_late_columns(options: ReadOptions, columns: list[str]) -> ReadOptions:
    """In JSON, the first output or split may come long after the rows that gave the columns."""
    return replace(
        options,
        output_column=options.output_column or next(iter(likely_outputs(columns)), ""),
        split_column=options.split_column or next(iter(names.called(columns, {"split"})), ""),
    )


def _record(line: int, fields: Fields, options: ReadOptions) -> Record:
    text = as_text(fields.pop(options.input_column, None), "input")
    if not text or text.isspace():
        raise RowError(f'there is no input (in "{options.input_column}")')
    group = split = ""
    outputs: tuple[str, ...] = ()
    if options.group_column not in ("", NO_COLUMN):  # stays in the metadata, to be exported
        group = as_text(fields.get(options.group_column), "group")
    if options.output_column not in ("", NO_COLUMN):
        outputs = _outputs(fields.pop(options.output_column, None))
    if options.split_column not in ("", NO_COLUMN):
        split = _split(fields.pop(options.split_column, None))
    if len(fields) == 1 and isinstance(fields.get("metadata"), dict):
        fields = fields["metadata"]
    return Record(line, text, outputs, split, as_metadata(fields), group)


def _outputs(value: object) -> tuple[str, ...]:
    if isinstance(value, list):
        return tuple([text for item in value if (text := as_text(item, "output")).strip()])
    text = as_text(value, "output")
    return (text,) if text.strip() else ()


def _split(value: object) -> str:
    name = as_text(value, "split")
    split = names.SPLITS.get(name) or names.SPLITS.get(names.plain(name), "")
    if not split and name.strip():
        raise RowError(
            f'the split "{name[:40]}" is not train, validation or test; correct it, '
            f"or choose no split column (--split-column {NO_COLUMN})"
        )
    return split
