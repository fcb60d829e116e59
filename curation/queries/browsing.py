"""Filtered lists of examples, a page at a time, at the same cost on every page."""

import json
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Literal

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from accounts.models import User
from curation.models import Dataset, Example, Status, Tag
from curation.queries.examples import all_examples, visible
from curation.queries.search import FEW, containing, few_matches
from curation.text import comparable

PAGE_SIZE = 50
SORT_COLUMNS = {"": "change_id", "loss": "score"}

Direction = Literal["after", "before"]


@dataclass(frozen=True)
class Filters:
    q: str = ""
    side: str = ""
    split: str = ""
    status: str = ""
    contributor: str = ""
    tag: str = ""
    min_loss: float | None = None
    since: date | None = None
    until: date | None = None


@dataclass(frozen=True)
class Page:
    examples: list[Example]
    previous: str | None  # cursors
    next: str | None


def narrowed(dataset: Dataset, filters: Filters) -> QuerySet[Example]:
    """Every filter but the status, which a list and an export read differently."""
    # A few candidates are fetched by id. Many are met soonest by reading in the order of the page.
    candidates = few_matches(filters.q, filters.side) if filters.q else None
    tagged = Tag.objects.filter(dataset=dataset, name=comparable(filters.tag))
    if candidates is None and filters.tag:
        some = set(tagged.values_list("example", flat=True)[:FEW])
        candidates = some if len(some) < FEW else None
    examples = all_examples(dataset, candidates)
    if filters.q:
        examples = examples.filter(containing(filters.q, filters.side))
    if filters.split:
        examples = examples.filter(split=filters.split)
    if filters.contributor:
        name = filters.contributor.strip().lower()
        author = User.objects.filter(Q(email=name) | Q(pseudonym=name)).first()
        examples = examples.filter(author=author) if author else examples.none()
    if filters.tag:
        examples = examples.filter(pk__in=tagged.values("example"))
    if filters.min_loss is not None:
        examples = examples.filter(score__gte=filters.min_loss)
    # Changes get their ids in the order of time, so a range of dates is a range of ids.
    changes = dataset.changes.order_by("created_at").values_list("pk", flat=True)
    if filters.since:
        first = changes.filter(created_at__gte=datetime.combine(filters.since, time.min, UTC))
        examples = examples.filter(change__gte=first[:1])
    if filters.until:
        last = changes.filter(created_at__lte=datetime.combine(filters.until, time.max, UTC))
        examples = examples.filter(change__lte=last.reverse()[:1])
    return examples


def page_of_examples(
    dataset: Dataset, filters: Filters, sort: str = "", cursor: str = "", size: int = PAGE_SIZE
) -> Page:
    """The latest changed first, or the highest loss. The cursor "last" gives the last page."""
    examples = visible(dataset, narrowed(dataset, filters))
    if filters.status:
        examples = examples.filter(status=filters.status)
    else:
        examples = examples.exclude(status=Status.REMOVED)
    column = SORT_COLUMNS[sort]
    if sort:
        examples = examples.filter(**{f"{column}__isnull": False})

    direction, position = _read_cursor(cursor)
    ids = _ids_beyond(examples, column, direction, position, size + 1)
    has_more, ids = len(ids) > size, ids[:size]
    rows = _fetch(ids if direction == "after" else ids[::-1])
    has_previous, has_next = (position, has_more) if direction == "after" else (has_more, position)
    return Page(
        rows,
        _cursor("before", rows[0], column) if rows and has_previous else None,
        _cursor("after", rows[-1], column) if rows and has_next else None,
    )


def _ids_beyond(
    examples: QuerySet[Example],
    column: str,
    direction: Direction,
    position: tuple[float, int] | None,
    count: int,
) -> list[int]:
    sign, beyond = ("-", "lt") if direction == "after" else ("", "gt")
    ids = examples.order_by(sign + column, sign + "id").values_list("id", flat=True)
    if position is None:
        return list(ids[:count])
    # Two index ranges. Joined by OR, they would be read from the start of a large import.
    value, last_id = position
    tied = list(ids.filter(**{column: value, f"id__{beyond}": last_id})[:count])
    return tied + list(ids.filter(**{f"{column}__{beyond}": value})[: count - len(tied)])


def _fetch(ids: list[int]) -> list[Example]:
    found = Example.objects.select_related("change", "author").in_bulk(ids)
    for example in found.values():
        example.tag_names = []
    tags = Tag.objects.filter(example__in=ids).order_by("name").values_list("example", "name")
    for example_id, name in tags:
        found[example_id].tag_names.append(name)
    return [found[pk] for pk in ids if pk in found]


def _cursor(direction: Direction, example: Example, column: str) -> str:
    position = [direction, getattr(example, column), example.pk]
    return urlsafe_base64_encode(json.dumps(position).encode())


def _read_cursor(cursor: str) -> tuple[Direction, tuple[float, int] | None]:
    if cursor in ("", "last"):
        return "before" if cursor else "after", None
    try:
        position = json.loads(urlsafe_base64_decode(cursor))
    except ValueError:
        position = None
    match position:
        case ["after" | "before" as way, int() | float() as value, int(pk)] if abs(value) < 2**62:
            return way, (value, pk)
    raise ValidationError("That cursor is not one of ours. Start again from the first page.")
