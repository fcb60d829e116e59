import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curation.formats.records import FileError, UnclearColumns
from tests.formats.files import opened, pairs, records, refusals

CLEAN = [("4", "IV"), ("café", "thé")]
AS_PEOPLE_SAVE_IT: dict[str, str | bytes] = {
    "plain.csv": "input,output\n4,IV\ncafé,thé\n",
    "excel.csv": "\ufeffinput,output\r\n4,IV\r\ncafé,thé\r\n",
    "excel-unicode.txt": "input\toutput\r\n4\tIV\r\ncafé\tthé\r\n".encode("utf-16"),
    "old-mac.csv": "input,output\r4,IV\rcafé,thé",
    "semicolons.csv": "input;output\n4;IV\ncafé;thé\n",
    "hint.csv": "sep=;\ninput;output\n4;IV\ncafé;thé\n",
    "tabs.csv": "input\toutput\n4\tIV\ncafé\tthé\n",
    "other-names.csv": " Source_Text ,TARGET TEXT (fr)\n4,IV\ncafé,thé\n",
    "output-first.csv": "answer,question\nIV,4\nthé,café\n",
    "spaces.csv": 'input, output\n4, "IV"\ncafé, thé\n',
    "title.csv": "Batch 3,\n,\ninput,output\n4,IV\n,\n\ncafé,thé\n,\n",
    "preamble.csv": "Exported,2024-01-01\n\ninput,output\n4,IV\ncafé,thé\n",
    "trailing.csv": "input,output,\n4,IV,,\ncafé,thé,\n",
    "joined.csv": "input,output\n4,IV\ninput,output\ncafé,thé\n",
    "all-quoted.tsv": '"input"\t"output"\n"4"\t"IV"\n"café"\t"thé"\n',
    "fenced.csv": "```csv\ninput,output\n4,IV\ncafé,thé\n```\n",
    "table.md": "| input | output |\n|---|---|\n| 4 | IV |\n| café | thé |\n",
    "arrows.txt": "input -> output\n4 -> IV\ncafé -> thé\n",
}


@pytest.mark.parametrize("name", AS_PEOPLE_SAVE_IT)
def test_a_file_as_people_save_it_reads_like_a_clean_one(name: str) -> None:
    assert pairs(name, AS_PEOPLE_SAVE_IT[name]) == CLEAN


def test_values_are_never_retyped() -> None:
    content = "input,output\n007,1e5\nNA,null\n=1+1, 1.10 \n"
    assert pairs("a.csv", content) == [("007", "1e5"), ("NA", "null"), ("=1+1", " 1.10 ")]


def test_other_columns_become_metadata_and_a_group_stays_among_them() -> None:
    content = "id,input,output,Split,lemma,note\n07,went,go,DEV,go,\n"
    [record] = records("a.csv", content, group_column="Lemma")
    assert record == (2, "went", ("go",), "validation", '{"id":"07","lemma":"go"}', "go")


def test_a_row_without_an_output_is_an_input_to_answer() -> None:
    assert pairs("a.csv", "input,output\n4,\n5, \n6\n") == [("4",), ("5",), ("6",)]
    assert pairs("a.txt", "input\nWell, hello\n") == [("Well, hello",)]


def test_a_bad_row_is_refused_by_its_line_and_reading_goes_on() -> None:
    content = 'input,output,split\n"two\nlines",x,\n1,193,M,test\n,V,\n6,VI,holdout\n7,\0,\n'
    assert [reason[:29] for reason in refusals("a.csv", content).split("\n")] == [
        "line 4: the row has 4 cells b",
        "line 5: there is no input (in",
        'line 6: the split "holdout" i',
        "line 7: the output holds a NU",
    ]


def test_a_pair_that_was_sorted_above_the_header_is_not_taken_for_a_title() -> None:
    assert "line 1: the row stands above" in refusals("a.csv", "apple,pomme\ninput,output\nx,y\n")


def test_an_unclosed_quote_does_not_swallow_the_following_rows() -> None:
    with pytest.raises(FileError, match="line 2: a quote"):
        pairs("a.csv", 'input,output\n4,"IV\n5,V\n')


def test_another_encoding_is_named_by_the_user_and_never_guessed() -> None:
    content = ("input,output\n" + "4,IV\n" * 20_000 + "café,thé\n").encode("cp1252")
    with pytest.raises(FileError, match=r"line 20002: .*--encoding"):
        pairs("a.csv", content)
    assert pairs("a.csv", content, encoding="cp1252")[-1] == ("café", "thé")
    with pytest.raises(FileError, match="not a known encoding"):
        opened("a.csv", content, encoding="klingon")


@pytest.mark.parametrize("separator", [" ", "\t", ",", " => ", " ||| "])
def test_a_first_pair_is_not_lost_as_a_header(separator: str) -> None:
    content = f"4{separator}IV\ncafé{separator}thé\n"
    with pytest.raises(UnclearColumns, match="--no-header"):
        opened("a.txt", content)
    assert pairs("a.txt", content, header=False) == CLEAN


def test_a_third_column_without_a_header_is_read_only_if_it_holds_splits() -> None:
    assert records("a.csv", "4,IV,test\n", header=False)[0].split == "test"
    with pytest.raises(UnclearColumns):
        opened("a.csv", "1,4,IV\n", header=False)
    chosen = pairs("a.csv", "1,4,IV\n", header=False, input_column="2", output_column="3")
    assert chosen == [("4", "IV")]


def test_an_unclear_separator_is_asked_for() -> None:
    with pytest.raises(FileError, match="--separator"):
        opened("a.csv", "pi;3,14\ne;2,72\n", header=False)
    assert pairs("a.csv", "pi;3,14\n", header=False, separator="semicolon") == [("pi", "3,14")]


def test_sentences_are_not_cut_at_their_commas() -> None:
    content = "Well, hello\nYes, it is so\nNo commas in this one\n"
    with pytest.raises(FileError, match="--separator"):
        opened("a.txt", content, header=False)
    assert pairs("a.txt", content, header=False, separator="none")[0] == ("Well, hello",)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("word,sound", ["word", "sound"]),
        ("input,roman", ["input", "roman"]),
        ("input,output,output", ["input", "output", "output (3)"]),
    ],
)
def test_unclear_columns_are_offered_for_mapping(header: str, columns: list[str]) -> None:
    with pytest.raises(UnclearColumns) as caught:
        opened("a.csv", f"{header}\n4,IV\n")
    assert caught.value.columns == columns
    chosen = {"input_column": columns[0], "output_column": columns[1]}
    assert pairs("a.csv", f"{header}\n4,IV\n", **chosen) == [("4", "IV")]


def test_a_source_column_beside_question_and_answer_is_metadata() -> None:
    [record] = records("a.csv", "source,question,answer\nbook,4,IV\n")
    assert (record.input, record.metadata) == ("4", '{"source":"book"}')


@pytest.mark.parametrize(
    ("row", "pair"),
    [
        ('"abc\tcba"', ('"abc', 'cba"')),
        ('"abc\tcba', ('"abc', "cba")),
        ('"Hi"\t"Salut"', ('"Hi"', '"Salut"')),
        ('"Hi," I said\t5" disk', ('"Hi," I said', '5" disk')),
        ('"say ""hi"""\t"a, b"', ('say "hi"', "a, b")),
        ('"two\nlines"\tx', ("two\nlines", "x")),
        ('"a\tb"\tx', ("a\tb", "x")),
    ],
)
def test_quotes_between_tabs_are_text_unless_a_spreadsheet_wrote_them(
    row: str, pair: tuple[str, str]
) -> None:
    assert pairs("a.tsv", f"input\toutput\n{row}\n4\tIV\n") == [pair, ("4", "IV")]


def test_quotes_between_tabs_that_could_be_either_are_asked_about() -> None:
    content = 'input\toutput\n"Well, hello"\tx\n'
    with pytest.raises(FileError, match=r"line 2: .*--quotes"):
        opened("a.tsv", content)
    assert pairs("a.tsv", content, quotes="keep") == [('"Well, hello"', "x")]
    assert pairs("a.tsv", content, quotes="csv") == [("Well, hello", "x")]


def test_a_long_spreadsheet_of_cells_with_several_lines_is_read_as_quoted() -> None:
    content = "input\toutput\n" + '"a\nb\nc"\tx\n' * 400
    assert set(pairs("a.tsv", content)) == {("a\nb\nc", "x")}


texts = st.text(' ,;"\t\r\n\u2028a1é', min_size=1, max_size=8).filter(str.strip)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=5), st.sampled_from(",;"))
def test_whatever_the_csv_module_writes_is_read_exactly(
    rows: list[tuple[str, str]], separator: str
) -> None:
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([("input", "output"), *rows])
    assert pairs("a.csv", content.getvalue()) == rows
