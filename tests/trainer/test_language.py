import random

from teachset.sample.roman import to_roman
from trainer.steering.language import ODD_INPUT, ODD_OUTPUT, OFF_TOPIC, Language

NUMBERS = random.Random(0).sample(range(1, 4000), 700)
PAIRS = [(str(number), to_roman(number)) for number in NUMBERS]


def test_gibberish_is_flagged_and_unseen_right_answers_hardly_ever_are():
    language = Language.of(PAIRS[:300])
    assert language.objection("12", "asdf", is_proposal=False) == ODD_OUTPUT
    assert language.objection("12", "IMVDIMLC", is_proposal=False) == ODD_OUTPUT
    assert language.objection("buy pills", "XII", is_proposal=True) == ODD_INPUT
    assert language.objection("buy pills", "XII", is_proposal=False) == ""
    assert sum(bool(language.objection(*pair, is_proposal=True)) for pair in PAIRS[300:]) <= 8


def test_a_fluent_rewrite_of_another_text_is_off_topic():
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefgh", k=6)) for _ in range(300)]
    texts = [rng.sample(words, 20) for _ in range(102)]
    *known, (text, short), (_, other) = [(" ".join(t), " ".join(t[:8])) for t in texts]
    language = Language.of(known)
    assert language.objection(text, short, is_proposal=False) == ""
    assert language.objection(text, other, is_proposal=False) == OFF_TOPIC


def test_the_inflection_of_another_short_word_is_off_topic():
    rng = random.Random(0)
    stems = ["".join(rng.choices("abcdefghiklmnop", k=rng.randint(3, 7))) for _ in range(200)]
    language = Language.of([(f"{stem}ar", f"{stem}o") for stem in stems])
    assert language.objection("pegar", "pego", is_proposal=False) == ""
    assert language.objection("pegar", "limo", is_proposal=False) == OFF_TOPIC


def test_too_few_examples_give_no_language_model():
    assert Language.of(PAIRS[:49]) is None
