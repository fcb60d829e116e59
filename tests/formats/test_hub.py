from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from curation.formats.hub import Card, write_folder
from curation.formats.reading import open_folder
from curation.formats.records import ExportRow, FileError, ReadOptions
from tests.formats.files import example

CARD = Card("Roman", "pairs", "CC BY 4.0", "Use capitals.", ["Imported"], ["99% of 200"], "v1")
ROWS = [
    ExportRow("007", "VII", '["IIIIIII"]', "test", '{"n":1.10}', "contributor-1"),
    example("4", "IV"),
    example("5", None),
]


def test_the_datasets_library_opens_the_folder(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))
    import datasets  # type: ignore[import-untyped]

    write_folder(tmp_path / "roman", ROWS, replace(CARD, name='no: "x"\n---\n#'))
    loaded = datasets.load_dataset(str(tmp_path / "roman"))
    assert list(loaded) == ["train", "test"]
    assert list(loaded["train"]["output"]) == ["IV", None]
    assert loaded["test"][0] == ROWS[0]._asdict() | {"alternatives": ["IIIIIII"]}


def test_the_folder_imports_back(tmp_path: Path) -> None:
    write_folder(tmp_path, ROWS, CARD)
    assert [record[1:5] for record in open_folder(tmp_path, ReadOptions()).records] == [
        ("007", ("VII", "IIIIIII"), "test", '{"n":1.10}'),
        ("4", ("IV",), "train", ""),
        ("5", (), "train", ""),
    ]


def test_the_card_counts_the_splits_and_keeps_a_name_as_text(tmp_path: Path) -> None:
    write_folder(tmp_path, ROWS, replace(CARD, name="007"))
    _, front_matter, body = (tmp_path / "README.md").read_text().split("---\n", 2)
    facts = yaml.safe_load(front_matter)
    assert (facts["pretty_name"], facts["license"]) == ("007", "cc-by-4.0")
    for line in ("| train | 2 | 1 |", "| test | 1 | 1 |", "- Imported", "- 99% of 200"):
        assert line in body.split("\n")


def test_a_folder_that_holds_something_is_left_alone(tmp_path: Path) -> None:
    (tmp_path / "README.md").write_text("Mine")
    with pytest.raises(FileError, match="already holds something"):
        write_folder(tmp_path, ROWS, CARD)
    assert (tmp_path / "README.md").read_text() == "Mine"
