"""Text is stored exactly as given, and compared through this module alone."""

import unicodedata
from collections.abc import Iterable
from hashlib import blake2b
from itertools import takewhile


def comparable(text: str) -> str:
    """The form in which two texts count as the same: NFC, one kind of line end, trimmed."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text).strip()


def fingerprint(text: str, salt: str) -> bytes:
    """A short key to index in place of the text itself."""
    return blake2b(f"{salt}\0{comparable(text)}".encode(), digest_size=12).digest()


def same(first: str, second: str) -> bool:
    return comparable(first) == comparable(second)


def shared_start(first: Iterable[str], second: Iterable[str]) -> int:
    """How many characters, or words, the two begin with alike."""
    return sum(takewhile(bool, map(str.__eq__, first, second, strict=False)))
