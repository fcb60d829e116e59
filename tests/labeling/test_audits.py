import pytest

from labeling.actions.auditing import start_audit
from labeling.actions.reviewing import review
from labeling.models import Exemplar
from labeling.queries.audits import latest_findings
from tests.labeling.moves import answer_well, load_gold, review_well
from tests.team import Api, roman_rows


def test_gold_that_an_audit_finds_wrong_is_relabelled(team):
    load_gold(team, 1)
    start_audit(team.dataset)
    team.decide("reject", team.owner, reason="Wrong.")
    assert not Exemplar.objects.exists()
    assert team.next_task().task.kind == "relabel"


def test_an_audit_covers_every_split_and_needs_two_people_to_call_a_label_wrong(team):
    rows = roman_rows(10, 5)
    rows[0]["output"] = rows[-1]["output"] = "wrong"
    team.load(*rows)
    start_audit(team.dataset, 50)
    slip = team.next_review()
    while slip.task.output == "wrong":
        review(slip, "reject", reason="Wrong.")
        slip = team.next_review()
    review(slip, "reject", reason="A slip.")
    review_well(team)
    findings = latest_findings(team.dataset)
    assert (findings.wrong.count, findings.unconfirmed, team.next_task()) == (3, 3, None)
    review_well(team, team.add("second", "reviewer"))
    audit = Api(team.owner)("GET", "datasets/roman/audit")
    assert audit["error_rate"]["interval"] == pytest.approx([0.028, 0.301], abs=1e-3)
    rates = {split: (share["value"], share["n"]) for split, share in audit["by_split"].items()}
    assert rates == {"train": (0.1, 10), "validation": (0, 5), "test": (0.2, 5)}
    assert {answer_well(team).input for _ in "ab"} == {rows[0]["input"], rows[-1]["input"]}
