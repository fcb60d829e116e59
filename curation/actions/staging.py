"""Writes a file's rows under a hidden change, where users cannot see them yet."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from curation.bulk import already_stored, insert_rows
from curation.formats.records import Record
from curation.formats.values import merge_metadata
from curation.models import Change, Conflict, Example, Import, Revision, Status
from curation.models.examples import pack_alternatives, unpack_alternatives
from curation.splits import PRECEDENCE, split_for
from curation.text import comparable

_CONTENT = ("output", "alternatives", "metadata")
_NEW_EXAMPLE = ("dataset_id", "change_id", "key", "input", "split", "status", *_CONTENT)
_NEW_CONFLICT = ("dataset_id", "change_id", "example_id", *_CONTENT)
_ACCEPTED, _UNLABELLED = Status.ACCEPTED.value, Status.UNLABELLED.value


@dataclass
class _Known:
    """An example that a row repeats."""

    id: int
    change_id: int
    is_own: bool  # added by this very import, and so still free to change
    split: str
    metadata: str
    outputs: set[str]
    answers: set[str]  # every output that it has or was offered


def stage(upload: Import, change: Change, records: list[Record]) -> None:
    """Add the new inputs, and offer the other rows' outputs to the examples that exist."""
    dataset = change.dataset
    keys = [dataset.key_of(record.input) for record in records]
    taken = already_stored(Example, "key", keys)
    new, repeats = [], []
    for key, record in zip(keys, records, strict=True):
        if key in taken:
            repeats.append((key, record))
            continue
        taken.add(key)
        split = record.split or upload.split
        split = split or split_for(dataset.key_of(record.group) if record.group else key)
        status = _ACCEPTED if record.outputs else _UNLABELLED
        new.append((dataset.pk, change.pk, key, record.input, split, status, *_content(record)))
    insert_rows(Example, _NEW_EXAMPLE, new)
    if repeats:
        _stage_repeats(upload, change, repeats)


def _stage_repeats(upload: Import, change: Change, repeats: list[tuple[bytes, Record]]) -> None:
    known = _look_up(change, {key for key, _ in repeats})
    upload.builds_on = sorted({*upload.builds_on, *(each.change_id for each in known.values())})
    offers = []
    for key, record in repeats:
        example = known[key]
        _settle_split(upload, example, record.split or upload.split)
        answers = set(map(comparable, record.outputs))
        is_its_first = bool(answers) and not example.outputs
        if is_its_first or answers <= example.outputs:
            offers += _amend(change, example, record.metadata)
        if answers <= example.answers:
            upload.duplicate += 1
        elif example.is_own and is_its_first:
            output, alternatives, _ = _content(record)
            this = Example.objects.filter(pk=example.id)
            this.update(status=_ACCEPTED, output=output, alternatives=alternatives)
            upload.duplicate += 1  # the earlier row, which had only the input
        else:
            offers.append((change.dataset_id, change.pk, example.id, *_content(record)))
        example.outputs = example.outputs or answers
        example.answers |= answers
    insert_rows(Conflict, _NEW_CONFLICT, offers)


def _amend(change: Change, example: _Known, metadata: str) -> list[tuple[object, ...]]:
    """For an example that users can see, its new metadata waits as an offer without an output."""
    merged = merge_metadata(example.metadata, metadata)
    if merged == example.metadata:
        return []
    example.metadata = merged
    if example.is_own:
        Example.objects.filter(pk=example.id).update(metadata=merged)
        return []
    return [(change.dataset_id, change.pk, example.id, None, "", merged)]


def _settle_split(upload: Import, example: _Known, named: str) -> None:
    if not named or named == example.split:
        return
    upload.split_kept += 1
    if example.is_own and PRECEDENCE[named] > PRECEDENCE[example.split]:
        Example.objects.filter(pk=example.id).update(split=named)
        example.split = named


def _look_up(change: Change, keys: set[bytes]) -> dict[bytes, _Known]:
    rows = Example.objects.filter(key__in=keys).values_list(
        "key", "id", "change_id", "split", *_CONTENT
    )
    known = {}
    for key, pk, change_id, split, output, alternatives, metadata in rows:
        outputs = _answers(output, alternatives)
        example = _Known(
            pk, change_id, change_id == change.pk, split, metadata, outputs, {*outputs}
        )
        known[bytes(key or b"")] = example

    # An output that was corrected or ruled on since must not come back with the same old file.
    labelled = [example.id for example in known.values() if example.outputs]
    earlier = _answers_by_example(
        Revision.objects.filter(example__in=labelled).values_list("example", *_CONTENT[:2])
    )
    offers = Conflict.objects.filter(example__in=[example.id for example in known.values()])
    offered = _answers_by_example(offers.values_list("example", *_CONTENT[:2]))
    amendments = offers.filter(change=change, output=None).order_by("pk")
    amended = dict(amendments.values_list("example", "metadata"))
    for example in known.values():
        example.metadata = amended.get(example.id, example.metadata)
        example.answers.update(earlier.get(example.id, ()), offered.get(example.id, ()))
    return known


def _answers_by_example(rows: Iterable[tuple[int, str | None, str]]) -> dict[int, set[str]]:
    answers: dict[int, set[str]] = defaultdict(set)
    for example_id, output, alternatives in rows:
        answers[example_id] |= _answers(output, alternatives)
    return answers


def _answers(output: str | None, alternatives: str) -> set[str]:
    if output is None:
        return set()
    return {comparable(text) for text in (output, *unpack_alternatives(alternatives))}


def _content(record: Record) -> tuple[str | None, str, str]:
    outputs = record.outputs
    return outputs[0] if outputs else None, pack_alternatives(outputs[1:]), record.metadata
