from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from curation.actions.scoring import store_scores
from curation.actions.snapshots import take_snapshot
from curation.queries.browsing import Filters, page_of_examples
from dashboard import curating
from tests.team import Team


def found(team, sort="", **filters):
    page = page_of_examples(team.dataset, Filters(**filters), sort)
    return [example.input for example in page.examples]


def score(team, snapshot=None, **scores):
    rows = [
        {"id": team.example(text).pk, "score": value, "suggestion": "", "doubts": []}
        for text, value in scores.items()
    ]
    store_scores(snapshot or take_snapshot(team.dataset), rows)


@pytest.mark.parametrize("few_matches", [1, 5000], ids=["by reading", "by the index"])
def test_search_ignores_case_and_takes_every_character_literally(team, monkeypatch, few_matches):
    monkeypatch.setattr("curation.queries.search.FEW", few_matches)
    team.load(("Élan vital", "Zest"), ('100% "a_b" [é*]', "élan"), ("100 aXb", "none"))
    Team(team.folder, "other").load(("élan", "elsewhere"))
    odd = '100% "a_b" [é*]'
    assert found(team, q="éLAN") == [odd, "Élan vital"]
    assert found(team, q="éLAN", side="input") == found(team, q="zE") == ["Élan vital"]
    assert found(team, q="élan", side="output") == [odd]
    for text in ("%", "0% ", "a_b", '"a', '"a_b"', "[é*]", "é*"):
        assert found(team, q=text) == [odd]
    assert found(team, q="NOT x OR") == found(team, q="#") == []
    assert found(team, q="AL") == found(team, q="l", side="input") == ["Élan vital"]
    assert found(team, q="]") == [odd]


def test_search_follows_an_edit(team):
    team.load(("4", "four"))
    curating.edit(team.example("4"), team.owner, output="vier", reason="German")
    assert (found(team, q="four"), found(team, q="vier")) == ([], ["4"])


def test_each_filter_narrows_the_list(team):
    team.load(("a", "1", "train"), ("b", "2", "train"), ("c", "3", "test"), ("d", "4", "train"))
    team.load(("e", None, "train"), ("f", None, "train"))
    team.answer("5")
    team.decide()
    curating.act_on(team.dataset, [team.example("b").pk], "tag", team.owner, tag="odd")
    curating.act_on(team.dataset, [team.example("d").pk], "remove", team.owner)
    score(team, a=0.5, b=3.0, c=9.0)
    today, day = timezone.now().date(), timedelta(days=1)

    assert found(team) == found(team, since=today - day, until=today + day) == list("efcba")
    assert found(team, since=today + day) == found(team, until=today - day) == []
    assert found(team, split="test") == ["c"]
    assert found(team, status="removed") == ["d"]
    assert found(team, status="unlabelled") == ["f"]
    assert found(team, contributor="Contributor@example.com") == ["e"]
    assert found(team, contributor="nobody") == []
    assert found(team, tag="odd") == found(team, min_loss=1) == ["b"]
    assert found(team, sort="loss") == ["b", "a"]  # the model has no say on held-out examples


def test_a_score_is_not_put_on_an_example_that_changed_during_the_run(team):
    team.load(("a", "1", "train"), ("b", "2", "train"))
    snapshot = take_snapshot(team.dataset)
    curating.edit(team.example("a"), team.owner, output="one", reason="In words")
    score(team, snapshot, a=9.0, b=1.0)
    assert found(team, sort="loss") == ["b"]


@pytest.mark.parametrize("sort", ["", "loss"])
@pytest.mark.parametrize(("start", "onwards"), [("", "next"), ("last", "previous")])
def test_paging_meets_every_example_once_in_either_direction(team, sort, start, onwards):
    for letters in ("abcde", "f", "ghijk"):
        team.load(*((letter, "x", "train") for letter in letters))
    score(team, **{letter: index % 3 / 7 for index, letter in enumerate("abcdefghijk")})
    pages, cursor = [], start
    while cursor is not None:
        page = page_of_examples(team.dataset, Filters(), sort, cursor, size=3)
        pages.append([example.input for example in page.examples])
        cursor = getattr(page, onwards)
    in_order = reversed(pages) if start else pages
    assert [text for page in in_order for text in page] == found(team, sort)
    assert len(pages) == 4


def test_a_made_up_cursor_is_refused(team):
    with pytest.raises(ValidationError, match="cursor"):
        page_of_examples(team.dataset, Filters(), cursor="WzFd")


def test_a_selection_cannot_reach_into_another_dataset(team):
    other = Team(team.folder, "other")
    other.load(("4", "IV"))
    assert curating.act_on(team.dataset, [other.example("4").pk], "remove", team.owner) == 0
    assert other.pairs() == {"4": "IV"}
