import csv
import io

import openpyxl
import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import override_settings

from curation.actions.datasets import describe_dataset
from payments.actions.payouts import freeze, mark
from payments.files.results import read_results
from payments.models import Payout
from tests.payments.moves import csv_rows, earn, give_details, holdings, references
from tests.team import Api, browser_of

FORMULA = '=HYPERLINK("http://example.com","Zoë")'
on_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


def frozen(team):
    describe_dataset(team.dataset, name='=Roman, "numerals"')
    give_details(team.contributor)
    give_details(team.colleague, FORMULA, "other")
    give_details(team.reviewer)
    for user, amount in ((team.contributor, "1234.567"), (team.colleague, 3), (team.reviewer, 2)):
        earn(team, user, str(amount))
    return freeze(team.dataset, team.owner)


def download(team, payout, query):
    return Api(team.owner).client.get(f"/api/v1/datasets/roman/payouts/{payout.pk}/file?{query}")


@on_sqlite
@pytest.mark.parametrize(("currency", "amount"), [("USD", "1234.56"), ("JPY", "1234")])
def test_the_paypal_file_has_the_documented_columns_and_no_header(team, currency, amount):
    with override_settings(CURRENCY=currency):
        payout = frozen(team)
        lines = download(team, payout, "format=paypal").getvalue().decode().split("\r\n")
    assert lines[0] == (
        f"paypal-contributor@example.com,{amount},{currency},payout-1-{team.contributor.pk},"
        '"Your work on =Roman, ""numerals""",PAYPAL'
    )
    assert len(lines) == 3


def test_a_line_stays_in_its_paypal_file_until_it_has_a_result(team, monkeypatch):
    monkeypatch.setattr("payments.files.payouts.PAYPAL_ROWS", 1)
    payout = frozen(team)
    [first], [second] = (csv_rows(download(team, payout, f"format=paypal&part={n}")) for n in "12")
    mark(payout, team.owner, {first[3]: "paid"})
    assert download(team, payout, "format=paypal&part=1").status_code == 400
    assert csv_rows(download(team, payout, "format=paypal&part=2")) == [second]


@on_sqlite
def test_an_address_stays_text_in_both_sheets_and_the_filled_in_workbook_comes_back(team):
    payout = frozen(team)
    assert csv_rows(download(team, payout, ""))[2][3:5] == [f"'{FORMULA}", "3.00"]
    workbook = openpyxl.load_workbook(io.BytesIO(download(team, payout, "format=xlsx").getvalue()))
    sheet = workbook.active
    assert (sheet["D3"].data_type, sheet["D3"].value, sheet["E2"].value) == ("s", FORMULA, 1234.56)

    sheet["G2"], sheet["G3"] = "Paid", "failed"
    workbook.save(saved := io.BytesIO())
    page, route = f"/d/roman/payouts/{payout.pk}/", f"/api/v1/datasets/roman/payouts/{payout.pk}"
    upload = SimpleUploadedFile("results.xlsx", saved.getvalue())
    said = browser_of(team.owner).post(page, {"file": upload}, follow=True).text
    assert "Marked 2 lines" in said
    assert "no result yet for 1" in said
    upload.seek(0)
    assert Api(team.owner).client.post(f"{route}/results", {"file": upload}).json()["changed"] == 0
    assert holdings(team, team.contributor) == ("0.007", "0.00", "1234.56")
    assert holdings(team, team.colleague) == ("3.00", "0.00", "0.00")
    assert len(references(payout)) == 3


def read(content, name="results.csv"):
    return read_results(Payout(pk=7), io.BytesIO(content), name)


LOG = """Mass Payment Details
Payment Amount,12.00 USD

Transaction ID,Recipient,Unique Identifier,Amount,Fee,Status,Reason Code
1A,zoë@example.com,payout-7-1,5.00,0.10,Completed,
2B,b@example.com,payout-7-2,4.00,0.10,Returned,1001
3C,c@example.com,payout-7-3,2.00,0.10,Unclaimed,
4D,d@example.com,payout-17-1,1.00,0.10,Completed,
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_providers_log_is_read_however_it_was_saved(encoding, separator, quoting):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator, quoting=quoting).writerows(csv.reader(io.StringIO(LOG)))
    results = read(saved.getvalue().encode(encoding), "BatchLog.txt")
    assert results.states == {"payout-7-1": "paid", "payout-7-2": "failed"}
    assert results.waiting == 1
    assert 8 in results.passed_over


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "PDF"),
        (b"payout-7-1,paid\n", "needs a header"),
        (b"reference,status,result\npayout-7-1,paid,failed\n", "needs a header"),
        (b"reference,status\npayout-8-1,paid\n", "No row names a line"),
        (b"reference,status\npayout-7-1,not paid\n", "line 2: the status “not paid”"),
        (b"reference,status\npayout-7-1,paid\npayout-7-1,failed\n", "line 3: .* another status"),
    ],
)
def test_an_unclear_result_file_is_refused_with_the_cause(content, message):
    with pytest.raises(ValidationError, match=message):
        read(content)
