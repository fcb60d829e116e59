"""Which column is the input, the output and the split. Where it is unclear, we ask."""

from dataclasses import replace

from curation.formats import names
from curation.formats.limits import MAX_COLUMNS, text_problem
from curation.formats.records import NO_COLUMN, FileError, ReadOptions, UnclearColumns
from curation.formats.table import Table


def choose_columns(table: Table, options: ReadOptions) -> ReadOptions:
    """The options with each role's column filled in. A role that no column has stays empty."""
    _check_names(table.columns)
    split = _find(table, options.split_column) or table.split_column
    group = _find(table, options.group_column)
    input_ = _find(table, options.input_column) or table.input_column
    output = _find(table, options.output_column) or table.output_column
    free = [column for column in table.columns if column not in (input_, output, split, group)]
    if input_ in ("", NO_COLUMN):
        input_ = _only(table, "input", _likely_inputs(free))
        free.remove(input_)
    if not split and (splits := names.called(free, {"split"})):
        split = _only(table, "split", splits)
        free.remove(split)
    # A column that nobody recognises may hold the outputs: to pass it over would ask for them anew.
    if not output and len(names.called(free, names.NEVER_OUTPUTS)) < len(free):
        output = _only(table, "output", likely_outputs(free, input_))
    if input_ == output:
        raise UnclearColumns(f'"{input_}" cannot be both the input and the output.', table.columns)
    return replace(
        options, input_column=input_, output_column=output, split_column=split, group_column=group
    )


def likely_outputs(columns: list[str], input_column: str = "") -> list[str]:
    return (
        names.called(columns, {"output"})
        or names.called(columns, names.PARTNERS.get(names.plain(input_column), ()))
        or names.called(columns, names.OUTPUTS)
    )


def _likely_inputs(columns: list[str]) -> list[str]:
    known = names.called(columns, names.INPUTS)
    paired = [name for name in known if names.called(columns, names.PARTNERS[names.plain(name)])]
    return names.called(columns, {"input"}) or paired or known


def _check_names(columns: list[str]) -> None:
    if len(columns) > MAX_COLUMNS:
        raise FileError(f"The file has more than {MAX_COLUMNS:,} columns. Remove some.")
    for column in columns:
        if problem := text_problem(column):
            raise FileError(
                f"A column's name {problem}. Rename it or, if the file is UTF-16, "
                "set the encoding (--encoding utf-16)."
            )


def _find(table: Table, wanted: str) -> str:
    """The column that a person named, loosely or by its position."""
    if wanted in ("", NO_COLUMN) or wanted in table.columns:
        return wanted
    if len(alike := names.called(table.columns, {names.plain(wanted)})) == 1:
        return alike[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(table.columns):
        return table.columns[int(wanted) - 1]
    raise UnclearColumns(
        f'There is no column "{wanted}". The columns are {names.listed(table.columns)}.',
        table.columns,
    )


def _only(table: Table, role: str, candidates: list[str]) -> str:
    if len(candidates) == 1:
        return candidates[0]
    message = (
        f"It is unclear which of the columns {names.listed(candidates or table.columns)} "
        f"holds the {role}. Choose the {role} column (--{role}-column NAME)"
    )
    if role != "input":
        message += f", or none (--{role}-column {NO_COLUMN})"
    if table.has_header_row and not candidates:
        message += ", or say that the first row is not a header (--no-header)"
    raise UnclearColumns(f"{message}.", table.columns)
