import io
from itertools import islice

import pytest

from curation.formats import limits
from curation.formats.reading import open_source
from curation.formats.records import FileError, ReadOptions
from curation.formats.writing import FORMATS
from tests.formats.files import example, exported, opened, pairs, refusals, zipped


def test_a_text_at_the_limit_is_read_and_a_longer_one_refused() -> None:
    text = "x" * limits.MAX_TEXT_LENGTH
    assert pairs("a.csv", f"input,output\n{text},y\n") == [(text, "y")]
    assert "line 2: the input is longer than" in refusals("a.csv", f"input,output\n{text}x,y\n")
    assert "the metadata is longer" in refusals("a.csv", f"input,id\nx,{text}\n")


@pytest.mark.parametrize(("name", "start"), [("a.csv", "input\n"), ("a.json", '[\n{"input": "')])
def test_an_endless_row_is_refused_before_it_is_read(
    name: str, start: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(limits, "MAX_ROW_LENGTH", 100_000)
    file = io.BytesIO(start.encode() + b"x" * 2_000_000)
    with pytest.raises(FileError, match="line 2: the row is longer than"):
        open_source(file, name, ReadOptions())
    assert file.tell() < 500_000


def test_a_file_over_the_limit_is_refused(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 5)
    with pytest.raises(FileError, match="larger than"):
        opened("a.csv", "input\n4\n")


def test_a_small_file_that_unpacks_past_the_limit_is_refused(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 50_000)
    with pytest.raises(FileError, match="when unpacked"):
        opened("a.zip", zipped({"a.txt": "x" * 100_000}))
    with pytest.raises(FileError, match="when unpacked"):
        pairs("a.parquet", exported("parquet", [example("x" * 1_000, "y")] * 100))


def test_too_many_columns_are_refused() -> None:
    with pytest.raises(FileError, match="more than 1,000 columns"):
        opened("a.csv", ",".join(["input", *map(str, range(limits.MAX_COLUMNS))]))


@pytest.mark.parametrize("format", FORMATS)
def test_a_preview_reads_only_the_beginning(format: str) -> None:
    rows = (example(f"{number} {'x' * 60}", "y") for number in range(10_000))
    source = opened(f"a.{FORMATS[format].extension}", exported(format, rows))
    assert len(list(islice(source.records, 20))) == 20
    assert source.fraction() < 0.25
    assert len(list(source.records)) == 10_000 - 20
    assert source.fraction() == 1
