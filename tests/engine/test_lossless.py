import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from transformers import AutoTokenizer, ByT5Tokenizer

from trainer.engine.pretrained.lossless import LosslessTokenizer

CODE = "Given $1 \\le a_{i} < 10^5$:\r\n\n\tif (a<b) {  return ~x; }\n"


@pytest.fixture(scope="module", params=["tiny", "bytes", "google/flan-t5-small"])
def tokenizer(request, tiny_t5):
    if request.param == "bytes":
        return LosslessTokenizer.fit(ByT5Tokenizer(), [CODE])
    try:
        native = AutoTokenizer.from_pretrained(
            tiny_t5 if request.param == "tiny" else request.param
        )
    except OSError:
        pytest.skip(f"{request.param} cannot be fetched from the model hub")
    assert native.decode(native.encode(CODE), skip_special_tokens=True) != CODE
    return LosslessTokenizer.fit(native, [CODE])


@settings(derandomize=True, deadline=None)
@given(st.text() | st.text("ab \n\\{}<>/s▁ﬁ"))
@example(CODE)
@example("</s> <pad><unk> <extra_id_0>")
@example("  rare39 Internațional 😀 e\u0301 ")
def test_any_text_survives_exactly(tokenizer, text):
    tokens = tokenizer.tokens(text)
    assert tokenizer.decode([token.id for token in tokens]) == text
    assert all(0 <= token.start <= token.end <= len(text) for token in tokens)


def test_plain_text_keeps_the_ids_that_the_model_was_trained_on(tokenizer):
    text = "Tell the story."
    assert tokenizer.encode(text) == tokenizer.native.encode(text, add_special_tokens=False)


def test_half_an_escape_from_the_model_does_not_break_decoding(tokenizer):
    assert tokenizer.decode(tokenizer.borrowed[13:16]) == "\ufffd"
