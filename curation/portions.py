"""Cutting a stream by the size of its items, so that long texts take no more memory than short."""

from collections.abc import Callable, Iterable, Iterator


def portions[T](
    items: Iterable[T], size: Callable[[T], int], *, enough: int, most_items: int
) -> Iterator[list[T]]:
    """Each ends with the item that brings its size to `enough`, or at `most_items`."""
    portion: list[T] = []
    total = 0
    for item in items:
        portion.append(item)
        total += size(item)
        if total >= enough or len(portion) == most_items:
            yield portion
            portion, total = [], 0
    if portion:
        yield portion


def within[T](items: Iterable[T], size: Callable[[T], int], room: int) -> list[T]:
    """As many of the first as fit."""
    kept = []
    for item in items:
        if (room := room - size(item)) < 0:
            break
        kept.append(item)
    return kept
