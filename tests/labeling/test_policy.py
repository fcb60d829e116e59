import pytest
from django.core.exceptions import ValidationError

from labeling.actions.answering import submit
from tests.services import sqlite_only
from tests.team import Api, browser_of


@pytest.mark.parametrize(
    ("setting", "output", "words"),
    [
        ({"pattern": "[IVX]+"}, "IV!", "does not match the pattern"),
        ({"pattern": "(I|II|V)+(?<!V)x|IV"}, "I" * 200, "pattern"),
        ({"alphabet": "IVX"}, "I V", "may not contain a space"),
        ({"shortest": 2}, " I ", "at least 2 characters"),
        ({"longest": 3}, "IIII", "at most 3 characters"),
    ],
)
@sqlite_only
def test_an_owners_check_holds_on_the_page_the_api_and_in_review(team, setting, output, words):
    Api(team.owner)("PATCH", "datasets/roman/policy", setting)
    team.load("4")
    task, api = team.next_task(), Api(team.contributor)
    body = {"input": "9", "output": output, "action": "submit"}
    assert words in browser_of(team.contributor).post(f"/assignments/{task.pk}/", body).text
    for path in (f"assignments/{task.pk}/submit", "datasets/roman/proposals"):
        assert words in api("POST", path, body, expect=400)["error"]["message"]
    submit(task, "IV")
    with pytest.raises(ValidationError, match=words):
        team.decide(output=output)


@sqlite_only
def test_a_policy_that_cannot_work_is_refused(team):
    api = Api(team.owner)
    for setting, words in [
        ({"pattern": "("}, "regular expression"),
        ({"shortest": 5, "longest": 4}, "fewest"),
        ({"overlap": 9}, "less than or equal to 5"),
        ({"tolerated_error": "nan"}, "number"),
        ({"reasons": "a\n" * 10}, "at most 9"),
    ]:
        assert words in api("PATCH", "datasets/roman/policy", setting, 400)["error"]["message"]
    assert api("GET", "datasets/roman/policy")["shortest"] == 0
