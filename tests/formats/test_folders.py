from pathlib import Path

import pytest

from curation.formats.reading import open_folder
from curation.formats.records import FileError, ReadOptions, UnclearColumns
from tests.formats.files import opened, records, refusals, zipped

DOCUMENTS = {"b/two.md": "# Two\r\n", "a.txt": "One, two", ".DS_Store": "\0", "b/figure.png": "\0"}


def test_each_document_is_an_input_on_disk_and_in_an_archive(tmp_path: Path) -> None:
    (tmp_path / "b").mkdir()
    for name, text in DOCUMENTS.items():
        (tmp_path / name).write_bytes(text.encode())
    expected = [
        (1, "One, two", (), "", '{"file":"a.txt"}', ""),
        (2, "# Two\r\n", (), "", '{"file":"b/two.md"}', ""),
    ]
    assert list(open_folder(tmp_path, ReadOptions()).records) == expected
    assert records("a.zip", zipped(DOCUMENTS | {"__MACOSX/._a.txt": "\0"})) == expected


def test_a_document_that_cannot_be_read_is_refused_by_name() -> None:
    reasons = refusals("a.zip", zipped({"a.txt": b"caf\xe9", "b.docx": "x", "c.txt": "\0"}))
    assert "a.txt: line 1: the text is not utf-8" in reasons
    assert "b.docx: this is not a text or Markdown file" in reasons
    assert "c.txt: the text holds a NUL" in reasons


def test_files_of_rows_take_their_split_from_their_names() -> None:
    files = {"README.md": "About", "dev.csv": "input\n4\n", "latest.jsonl": '{"input": "5"}'}
    found = [(record.input, record.split) for record in records("a.zip", zipped(files))]
    assert found == [("4", "validation"), ("5", "")]


def test_files_of_rows_take_their_split_from_a_folder_named_for_it() -> None:
    paths = ["Test/0.csv", "split=train/0.csv", "test-data/0.csv", "train/dev.csv"]
    found = records("a.zip", zipped({path: f"input\n{path}\n" for path in paths}))
    splits = {record.input: record.split for record in found}
    assert [splits[path] for path in paths] == ["test", "train", "", "validation"]


def test_trouble_in_a_file_of_rows_names_the_file() -> None:
    with pytest.raises(UnclearColumns, match=r"^words\.csv: It is unclear"):
        opened("a.zip", zipped({"words.csv": "word,sound\n"}))


def test_tables_and_documents_together_are_not_half_read() -> None:
    with pytest.raises(FileError, match="Import them separately"):
        opened("a.zip", zipped({"a.txt": "One", "b.csv": "input\n4\n"}))


def test_an_archive_with_bytes_missing_is_explained() -> None:
    content = zipped({"a.txt": "One"})
    with pytest.raises(FileError, match="cannot be unpacked"):
        records("a.zip", content[:10] + content[14:])
