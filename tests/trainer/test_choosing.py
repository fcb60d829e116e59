from itertools import islice

from curation.portions import within
from trainer.steering.choosing import mixed, most_informative

WORDS = dict(enumerate(["banana", "bananas", "banan", "cherry", "cherrys", "§§§§§§§§§§§§"]))


def order(doubts=None, labelled=()):
    return [WORDS[key] for key in most_informative(WORDS, doubts or {}, labelled)]


def test_the_first_choices_are_unlike_each_other_and_an_oddity_is_last():
    first, second, *_, last = order()
    assert {first[0], second[0]} == {"b", "c"}
    assert last == WORDS[5]


def test_what_is_labelled_already_is_worth_less():
    assert order(labelled=["cherry"])[0][0] == "b"
    assert order(labelled=["banana"])[0][0] == "c"


def test_the_model_s_doubt_decides_between_like_inputs():
    for key in (0, 2, 3):
        assert order(dict.fromkeys(WORDS, 0.01) | {key: 0.9})[0] == WORDS[key]


def test_a_mix_gives_the_others_their_share_from_the_start_and_nothing_twice():
    queue = list(mixed(range(100), range(99, -1, -1), 0.2))
    assert sorted(queue) == list(range(100))
    assert [key for key in queue[:20] if key > 50] == [99, 98, 97, 96]
    assert list(islice(mixed(range(9), [7, 8], 1), 4)) == [7, 8, 0, 1]
    assert list(mixed([], [], 0.5)) == []


def test_reading_stops_at_the_limit_on_characters():
    assert within(["ab", "cd", "e"], len, 4) == ["ab", "cd"]
