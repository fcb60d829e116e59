"""How much a file may hold, and which texts can be stored."""

from curation.formats.records import FileError

MAX_FILE_BYTES = 4 * 2**30
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_TEXT_LENGTH = 1_000_000
MAX_METADATA_LENGTH = 1_000_000
MAX_ROW_LENGTH = 16_000_000
MAX_NESTING = 32
MAX_COLUMNS = 1_000

HAS_NUL = "holds a NUL character"
HAS_SURROGATE = "holds half of a character, such as a cut-off emoji"


def text_problem(text: str) -> str | None:
    """Why the text cannot be stored, worded to follow a subject such as "the input"."""
    if len(text) > MAX_TEXT_LENGTH:
        return f"is longer than {MAX_TEXT_LENGTH:,} characters"
    if "\0" in text:
        return HAS_NUL
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return HAS_SURROGATE
    return None


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise FileError(f"The file is larger than {MAX_FILE_BYTES / 2**30:g} GiB. Split it.")


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        limit = f"{MAX_UNPACKED_BYTES / 2**30:g} GiB"
        raise FileError(f"The file holds more than {limit} when unpacked. Split it.")


def check_row_length(length: int, line: int) -> None:
    if length > MAX_ROW_LENGTH:
        raise FileError(
            f"line {line}: the row is longer than {MAX_ROW_LENGTH:,} characters. Shorten it."
        )
