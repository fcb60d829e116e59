import json

import pytest

from tests.services import sqlite_only
from tests.team import roman_rows, write_jsonl

pytestmark = sqlite_only


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_from_a_file_to_predictions_in_both_directions(site, tmp_path):
    rows = roman_rows(600, 30)
    right, rows[0]["output"] = rows[0]["output"], "DLD"
    report = lines(site.run("import", "roman", write_jsonl(tmp_path / "a.jsonl", rows), "--json"))
    assert report[0]["added"] == 660
    exported = lines(site.run("export", "roman", "--format", "jsonl"))
    assert [{name: row[name] for name in rows[0]} for row in exported] == rows

    site.run("configure", "roman", "--effort", "quick")
    [result] = lines(site.run("train", "roman", "--json"))
    assert result["validation"]["n"] == result["test"]["n"] == 30
    assert result["test"]["accuracy"] > 0.8
    again = site.run("train", "roman", "--json")
    assert lines(again) == [result]
    assert "Nothing has changed" in again.stderr

    [worst] = lines(site.run("suspects", "roman", "--limit", 1, "--json"))
    assert (worst["output"], worst["suggestion"]) == ("DLD", right)
    answers = site.run("predict", "roman", stdin="1193\r\n\n2021").stdout.split("\n")
    assert (answers[0], answers[2:]) == ("MCXCIII", ["MMXXI", ""])

    assert "train roman --reverse" in site.run("predict", "roman", "--reverse", check=False).stderr
    site.run("train", "roman", "--reverse")
    [best] = lines(site.run("predict", "roman", "--reverse", "--n-best", 2, stdin="MCXCIII\n"))
    assert best["answers"][0]["output"] == "1193"
    assert lines(site.run("suspects", "roman", "--limit", 1, "--json")) == [worst]


def test_versions_undo_and_other_formats(site, tmp_path):
    (tmp_path / "a.txt").write_bytes("café\tthé\n".encode("cp1252"))
    (tmp_path / "b.csv").write_text("input,output\n007,=1+1\n")
    tried = site.run("import", "Odd Words", "b.csv", "--dry-run").stdout
    assert "line 2: '007' -> '=1+1'" in tried
    assert "no dataset" in site.run("export", "Odd Words", check=False).stderr
    site.run("import", "Odd Words", "a.txt", "--no-header", "--encoding", "cp1252")
    site.run("versions", "odd-words", "--name", "v1")
    assert "Import 3 into odd-words: 1 added" in site.run("import", "odd-words", "b.csv").stdout
    [added] = lines(site.run("versions", "odd-words", "--compare", "v1", "now"))
    assert (added["input"], added["after"]) == ("007", "=1+1")
    assert [row["output"] for row in lines(site.run("export", "odd-words", "--at", "v1"))] == [
        "thé"
    ]

    site.run("export", "odd-words", "--format", "hub", "--output", "folder")
    assert "imported from b.csv" in (tmp_path / "folder/README.md").read_text()
    site.run("undo-import", "odd-words", 3)
    assert [row["input"] for row in lines(site.run("export", "odd-words"))] == ["café"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("import new missing.csv", "missing.csv: No such file"),
        ("import new broken.jsonl", "line 2: the JSON is broken"),
        ("import roman broken.jsonl --kind rewrites", "kind cannot change"),
        ("import roman++ broken.jsonl", "already a dataset “roman”"),
        ("export roman --output .", "Is a directory"),
        ("export rome", "There are: roman."),
        ("export roman --at v9", "no version"),
        ("export roman --since soon", "since: Enter a valid date"),
        ("train roman", "no training examples"),
        ("suspects roman", "no model yet"),
        ("configure roman --rate=-1", "The rate must be"),
        ("adduser nobody --dataset roman", "valid email"),
    ],
)
def test_failure_is_one_clear_line(team, site, tmp_path, command, cause):
    (tmp_path / "broken.jsonl").write_text('{"input": "4", "output": "IV"}\n{"input": "9", "out')
    done = site.run(*command.split(), check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


def test_money_that_was_earned_in_one_currency_is_never_shown_in_another(team, site):
    team.load("4")
    team.answer("IV")
    team.decide()
    site.environment["TEACHSET_CURRENCY"] = "eur"
    assert "The books are in USD" in site.run("configure", "roman", check=False).stderr
