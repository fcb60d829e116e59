from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.runs import nonsense
from trainer.engine.scratch.symbols import Vocabulary, infer_scripts

texts = st.text() | st.text("ab e\u0301\u00e9한\n;")


def test_phonemes_are_symbols_and_words_are_spelled():
    words = nonsense(50)
    read, written = infer_scripts(words, [" ".join(f"{c}ː" for c in word) for word in words])
    assert read.split("abc") == ["a", "b", "c"]
    assert written.split("aː bː") == ["aː", "bː"]


def test_a_frequent_tag_is_one_symbol_among_characters():
    words = nonsense(50)
    read, _ = infer_scripts([f"{word} NOUN;PL" for word in words], words)
    assert read.split("ab NOUN;PL") == ["a", "b", " ", "NOUN", ";", "PL"]


def test_numbers_are_read_digit_by_digit():
    dates = [f"{day} May {year}" for day in range(1, 29) for year in (1998, 1999)]
    read, _ = infer_scripts(dates, dates)
    assert read.split("12 May 2001") == ["1", "2", " ", "May", " ", "2", "0", "0", "1"]


def test_hangul_is_read_by_its_letters():
    read, _ = infer_scripts(["한"], ["han"])
    assert len(read.split("한")) == 3


@settings(derandomize=True)
@given(st.lists(texts, min_size=1, max_size=4))
def test_every_training_output_is_restored_exactly(outputs):
    _, script = infer_scripts(outputs, outputs)
    for output in outputs:
        assert script.join(script.split(output)) == output


@settings(derandomize=True)
@given(texts)
def test_each_symbol_points_into_its_text(text):
    _, script = infer_scripts([text], [text])
    spans = script.spans(text)
    assert len(spans) == len(script.split(text))
    assert all(0 <= start <= end <= len(text) for start, end in spans)


def test_the_parts_of_a_character_point_at_that_character():
    _, script = infer_scripts(["x"], ["éa"])
    assert script.spans("éa") == [(0, 1), (0, 1), (1, 2)]


def test_an_unseen_symbol_keeps_its_identity_within_one_example():
    vocabulary = Vocabulary.of([["a"]], [["b"]])
    symbols = ["ж", "a", "ю", "ж"]
    unseen = vocabulary.unseen(symbols)
    assert vocabulary.decode(vocabulary.encode(symbols, unseen), unseen) == symbols
