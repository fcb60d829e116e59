"""Reading which lines of a payout arrived: from our sheet, filled in, or from a provider's log."""

import re
from dataclasses import dataclass, field, replace
from itertools import product
from typing import IO

from django.core.exceptions import ValidationError

from curation.formats import names
from curation.formats.reading import open_source
from curation.formats.records import (
    NO_COLUMN,
    FileError,
    ReadOptions,
    Refusal,
    Source,
    UnclearColumns,
)
from curation.validation import file_errors_refused
from payments.models import Line, Payout

REFERENCE_COLUMNS = (
    "reference", "unique identifier", "customer id", "reference id", "ref id", "sender item id",
)  # fmt: skip
STATUS_COLUMNS = ("status", "transaction status", "payment status", "result")
NO_HEADER = "The file needs a header row with one column “reference” and one column “status”."
WORDS = {
    Line.State.PAID: "paid, success, successful, succeeded, completed, claimed, sent, ok, yes",
    Line.State.FAILED: (
        "failed, returned, denied, rejected, refunded, reversed, canceled, cancelled"
    ),
    # The money may still arrive, so it must not return to the balance.
    Line.State.FROZEN: "pending, processing, unclaimed, onhold, on hold, held, blocked",
}
STATES = {word: state for state, words in WORDS.items() for word in words.split(", ")}
# Only ASCII cells matter, and this decodes any byte. A byte-order mark still wins.
ANY_BYTES = ReadOptions(
    encoding="iso-8859-15", quotes="csv", output_column=NO_COLUMN, split_column=NO_COLUMN
)


@dataclass
class Results:
    states: dict[str, str] = field(default_factory=dict)  # by reference: paid or failed
    waiting: int = 0
    passed_over: list[int] = field(default_factory=list)  # the file's lines that are not ours


def read_results(payout: Payout, file: IO[bytes], name: str) -> Results:
    results, seen = Results(), dict[str, str]()
    ours = re.compile(rf"payout-{payout.pk}-[0-9]+", re.IGNORECASE)
    with file_errors_refused():
        for row in _open(file, name).records:
            if isinstance(row, Refusal) or not (found := ours.search(row.input)):
                results.passed_over.append(row.line)
                continue
            reference, state = found[0].lower(), _state(row.line, "".join(row.outputs))
            if seen.setdefault(reference, state) != state:
                raise ValidationError(
                    f"line {row.line}: {reference} has another status further up. Keep one row."
                )
    if not seen:
        raise ValidationError(f"No row names a line of this payout, such as payout-{payout.pk}-1.")
    results.states = {name: state for name, state in seen.items() if state != Line.State.FROZEN}
    results.waiting = len(seen) - len(results.states)
    return results


def _open(file: IO[bytes], name: str) -> Source:
    """The reader finds a header under any title once it is told one column's name."""
    problem = FileError(NO_HEADER)
    for column, separator in product(REFERENCE_COLUMNS, ",;\t"):
        options = replace(ANY_BYTES, input_column=column, separator=separator)
        try:
            statuses = names.called(open_source(file, name, options).columns, STATUS_COLUMNS)
        except FileError as error:  # quoted cells look broken with the wrong separator
            if separator == "," and not isinstance(error, UnclearColumns):
                problem = error
            continue
        if len(statuses) == 1:
            return open_source(file, name, replace(options, output_column=statuses[0]))
    raise problem


def _state(line: int, status: str) -> str:
    if not status.strip():
        return Line.State.FROZEN
    if (word := names.plain(status)) not in STATES:
        raise ValidationError(
            f"line {line}: the status “{status[:40]}” is not known. "
            "Write paid or failed, or leave it empty."
        )
    return STATES[word]
