import pytest
from django.core.exceptions import ValidationError

from jobs.models import Mail
from payments.actions.payouts import freeze, mark
from payments.models import Payout, Transfer
from payments.queries.payouts import preview
from tests.payments.moves import earn, give_details, holdings, references, take_back
from tests.team import Api, browser_of


@pytest.fixture
def person(team):
    give_details(team.contributor)
    earn(team, team.contributor, "5.009")
    return team.contributor


def test_a_payout_takes_whole_cents_above_the_minimum_and_the_fraction_carries_over(team, person):
    give_details(team.colleague)
    earn(team, team.colleague, "1.999")
    earn(team, team.reviewer, "7")
    seen = preview(team.dataset, minimum="2")
    assert [line.user for line in seen.lines] == [person]
    assert [line.user for line in seen.below_minimum] == [team.colleague]
    assert [line.user for line in seen.without_details] == [team.reviewer]
    freeze(team.dataset, team.owner, minimum="2")
    assert holdings(team, person) == ("0.009", "5.00", "0.00")

    earn(team, person, "0.001")
    freeze(team.dataset, team.owner, minimum="0", without_details=True)
    assert holdings(team, person) == ("0.00", "5.01", "0.00")
    assert holdings(team, team.reviewer) == ("0.00", "7.00", "0.00")


def test_freezing_pays_what_the_preview_showed_however_often_it_is_sent(team, person):
    through = preview(team.dataset).through
    earn(team, person, "3")
    later = preview(team.dataset).through
    assert len({freeze(team.dataset, team.owner, through=through) for _ in "ab"}) == 1
    assert holdings(team, person) == ("3.009", "5.00", "0.00")
    for stale in (later, 10**30):
        with pytest.raises(ValidationError, match="out of date"):
            freeze(team.dataset, team.owner, through=stale)


def test_marking_twice_moves_money_once_and_a_failed_line_returns_to_the_balance(team, person):
    payout = freeze(team.dataset, team.owner)
    [line] = references(payout)
    assert [mark(payout, team.owner, {line: "paid"}) for _ in "ab"] == [1, 0]
    assert holdings(team, person) == ("0.009", "0.00", "5.00")
    assert [mark(payout, team.owner, {line: "failed"}, "Returned") for _ in "ab"] == [1, 0]
    assert holdings(team, person) == ("5.009", "0.00", "0.00")
    assert Mail.objects.filter(address=person.email, subject__contains="did not go").count() == 1
    with pytest.raises(ValidationError, match="has failed"):
        mark(payout, team.owner, {line: "paid"})


@pytest.mark.parametrize("wrong", [{"payout-9-9": "paid"}, {"second": "frozen"}])
def test_one_bad_result_marks_nothing(team, person, wrong):
    earn(team, team.colleague, "2")
    payout = freeze(team.dataset, team.owner, without_details=True)
    first, second = references(payout)
    wrong = {second if name == "second" else name: state for name, state in wrong.items()}
    with pytest.raises(ValidationError, match=r"no line|paid or failed"):
        mark(payout, team.owner, {first: "paid", **wrong})
    assert not Transfer.objects.filter(kind="paid")


def test_an_amount_is_traced_to_the_payout_that_carried_it_and_is_final_while_in_it(team, person):
    def carriers():
        lines = Api(person)("GET", "me/transfers")["results"]
        return [line["payout"] for line in reversed(lines)]

    first_work = Transfer.objects.get().reference
    first = freeze(team.dataset, team.owner)
    second_work = earn(team, person, "9")
    assert carriers() == [*references(first), None]
    assert not take_back(team, first_work)

    second = freeze(team.dataset, team.owner)
    mark(first, team.owner, dict.fromkeys(references(first), "failed"))
    assert carriers() == [None, *references(second)]
    third = freeze(team.dataset, team.owner)
    assert carriers() == references(third) + references(second)

    mark(second, team.owner, dict.fromkeys(references(second), "failed"))
    assert take_back(team, second_work)
    assert holdings(team, person) == ("0.009", "5.00", "0.00")


def test_a_whole_run_goes_through_the_api(team, person):
    api, payouts = Api(team.owner), "datasets/roman/payouts"
    seen = api("GET", f"{payouts}/preview")
    assert (seen["total"], seen["lines"][0]["carried"]) == ("5.00", "0.009")
    made = api("POST", payouts, {"through": seen["through"]}, expect=201)
    assert api("POST", payouts, {"through": seen["through"]}, expect=201) == made
    api("POST", payouts, expect=409)
    lines = f"{payouts}/{made['id']}/lines"
    [line] = api("GET", lines)["results"]
    assert api("POST", lines, {"results": {line["reference"]: "paid"}})["changed"] == 1
    assert api("GET", payouts)["results"][0]["paid"] == "5.00"
    assert Api(person)("GET", "me/payouts")["results"][0]["address"] == line["address"]
    assert Api(person)("GET", "me/earnings") == {
        "earned": "5.009", "pending": "0.00", "paid": "5.00", "currency": "USD",
    }  # fmt: skip


def test_a_whole_run_goes_through_the_pages(team, person):
    browser = browser_of(team.owner)
    shown = browser.get("/d/roman/payouts/")
    assert "Freeze 5.00" in shown.text
    form = {"through": preview(team.dataset).through, "minimum": ""}
    page = browser.post("/d/roman/payouts/", form).url
    assert browser.post("/d/roman/payouts/", form).url == page
    assert Payout.objects.count() == 1
    assert "Marked 1 line" in browser.post(page, {"all": "", "state": "paid"}, follow=True).text
    browser.post(page, {"all": "", "state": "failed"})
    assert holdings(team, person) == ("0.009", "0.00", "5.00")
