import pytest
from django.core.exceptions import ValidationError
from django.db import DatabaseError, connection, transaction

from dashboard.pay.checking import discrepancies_in
from jobs.models import Mail
from labeling.actions.answering import propose, submit
from labeling.actions.standing import pause
from labeling.models import Standing
from payments.actions.payouts import freeze
from payments.actions.terms import set_terms
from payments.models import Transfer
from tests.team import browser_of


def test_the_database_refuses_to_change_or_delete_a_transfer(team):
    team.load("4")
    team.answer("IV")
    team.decide()
    for change in (lambda: Transfer.objects.update(amount=1), Transfer.objects.all().delete):
        with pytest.raises(DatabaseError, match="append-only"):
            change()
    assert Transfer.objects.count() == 2


def test_a_rate_change_leaves_claimed_work_at_its_price(team):
    team.load("4")
    assignment = team.next_task()
    set_terms(team.dataset, rate="9", review_rate="0.07")
    submit(assignment, "IV")
    team.decide()
    assert team.earnings(team.contributor) == ("0.30", "0.00")
    assert team.earnings(team.reviewer) == ("0.07", "0.00")


def test_when_the_budget_runs_out_new_work_pauses_and_reviews_go_on(team):
    team.load("4", "5")
    set_terms(team.dataset, budget="0.60")
    team.answer("IV")
    assert team.next_task() is None
    with pytest.raises(ValidationError, match="budget is used up"):
        propose(team.dataset, team.contributor, "6", "VI")
    set_terms(team.dataset, review_rate="5")
    team.decide()
    assert team.earnings(team.reviewer) == ("0.30", "0.00")  # all that the budget allows
    team.check_books()


def test_a_budget_cannot_fall_below_what_is_promised(team):
    team.load("4")
    team.next_task()
    with pytest.raises(ValidationError, match=r"less than the 0\.35"):
        set_terms(team.dataset, budget="0.34")


def test_the_owner_hears_once_that_the_budget_ran_out_and_again_after_raising_it(team):
    team.load("4", "5")
    mails = Mail.objects.filter(address=team.owner.email, subject__contains="budget")
    set_terms(team.dataset, budget="0.10")
    assert (team.next_task(), team.next_task(team.colleague), mails.count()) == (None, None, 1)
    assert "The budget ran out" in browser_of(team.owner).get("/d/roman/spending/").text
    set_terms(team.dataset, budget="0.40")
    assert "The budget ran out" not in browser_of(team.owner).get("/d/roman/spending/").text
    team.answer("IV")
    assert (team.next_task(), mails.count()) == (None, 2)


def test_a_volunteer_dataset_shows_no_money(team):
    set_terms(team.dataset, rate="0", review_rate="0")
    team.load("4", "5", "6")
    team.answer("IV")
    team.answer("V")
    team.decide()
    assert team.pairs() == {"4": "IV"}
    pages = "/ /earnings/ /my-work/ /spending/ @ @work/ @propose/ @review/ @quality/ @spending/"
    for user in (team.contributor, team.owner):
        browser = browser_of(user)
        for page in pages.replace("@", "/d/roman/").split():
            assert "USD" not in browser.get(page, follow=True).text, page


def plant(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


PLANTED = {
    "UPDATE payments_account SET balance = balance + 1 WHERE kind = 'owed'": "its transfers sum to",
    "UPDATE payments_terms SET committed = committed + 1": "marked as used",
    "UPDATE payments_line SET amount = amount + 10000": "its payouts sum to",
    "UPDATE labeling_assignment SET price = 7 WHERE id = 1": "Assignment 1 has 0.30 paid",
    "UPDATE labeling_assignment SET user_id = 1 WHERE id = 1": "its receiver did not do",
    "UPDATE payments_reservation SET reference = 'lost' || id": "for which nothing waits",
}


def test_check_ledger_finds_each_planted_discrepancy(team):
    team.load("4", "5")
    team.answer("IV")
    team.decide()
    team.next_task()
    freeze(team.dataset, team.owner, minimum="0.10", without_details=True)
    assert list(discrepancies_in(team.dataset)) == []
    for statement, finding in PLANTED.items():
        with transaction.atomic():
            plant(statement)
            assert finding in " ".join(discrepancies_in(team.dataset))
            transaction.set_rollback(True)


def test_an_answer_that_a_pause_returns_to_review_stays_paid_and_is_no_discrepancy(team):
    team.load(("4", None, "train"))
    work = team.next_task()
    Standing.objects.update(review_share=0)
    submit(work, "IV")
    team.settle(hours=1)
    pause(team.dataset, team.contributor, "contributor", "Because.")
    assert team.earnings(team.contributor) == ("0.30", "0.00")
    assert list(discrepancies_in(team.dataset)) == []
    team.decide("reject", reason="Wrong.")
    assert team.earnings(team.contributor) == ("0.00", "0.00")
    assert list(discrepancies_in(team.dataset)) == []


def test_the_check_ledger_command_fails_on_a_ledger_that_was_edited(team, site):
    team.load("4")
    team.answer("IV")
    team.decide()
    assert site.run("check-ledger").stdout == "The books balance: 2 transfers.\n"
    plant(
        "DROP TRIGGER transfer_no_update"
        if connection.vendor == "sqlite"
        else "ALTER TABLE payments_transfer DISABLE TRIGGER transfer_append_only"
    )
    Transfer.objects.filter(amount=300_000).update(amount=300_001)
    done = site.run("check-ledger", check=False)
    assert done.returncode == 1
    assert "append-only is missing" in done.stdout
    assert "contributor@example.com holds 0.30, but its transfers sum to 0.300001" in done.stdout
