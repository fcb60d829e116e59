import hashlib

import pytest
from django.core.exceptions import ValidationError

from curation.actions.reports import latest_health, request_report
from curation.actions.snapshots import name_version, take_snapshot
from curation.formats.writing import FORMATS
from curation.queries.examples import (
    count_conflicts,
    count_held_out_edits,
    history_of,
    open_conflicts,
)
from curation.queries.exporting import export_rows
from curation.templatetags.texts import diff, doubted, markdown
from dashboard import curating
from tests.team import work_off


def act(team, action, *texts):
    ids = [team.example(text).pk for text in texts]
    return curating.act_on(team.dataset, ids, action, team.owner)


def test_a_snapshot_stays_as_it_was_through_edits_removals_and_undo(team):
    upload = team.load(("1", "I"), ("2", "ii"), ("3", "III"), "4")
    snapshot, frozen = take_snapshot(team.dataset), team.rows()
    for output in ("Ii", "II"):
        curating.edit(team.example("2"), team.owner, output=output, reason="Capitals")
    act(team, "remove", "3")
    team.answer("IV")
    team.decide()
    team.load(("5", "V"))
    curating.undo_import(upload, team.owner)
    assert team.pairs() == {"2": "II", "4": "IV", "5": "V"}
    assert list(export_rows(team.dataset, snapshot.number)) == frozen
    team.check_counts()


def test_a_versions_digest_is_that_of_its_export(team):
    team.load(("1", "I"))
    version = name_version(team.dataset, "v1")
    export = b"".join(FORMATS["jsonl"].write(team.rows(contributors="none")))
    team.load(("2", "II"))
    work_off()
    version.refresh_from_db()
    assert version.digest == hashlib.sha256(export).hexdigest()
    with pytest.raises(ValidationError, match="already a version v1"):
        name_version(team.dataset, "v1")


def test_a_comparison_shows_the_net_difference(team):
    team.load(("1", "I"), ("2", "ii"), ("3", "III"))
    version = name_version(team.dataset, "v1")
    curating.edit(team.example("2"), team.owner, output="II", reason="Capitals")
    act(team, "remove", "1", "3")
    act(team, "restore", "1")
    team.load(("4", "IV"))
    report = request_report(team.dataset, "comparison", version.number)
    work_off()
    report.refresh_from_db()
    found = [(d["what"], d["before"], d["after"]) for d in report.findings["differences"]]
    assert found == [("changed", "ii", "II"), ("removed", "III", None), ("added", None, "IV")]


def test_the_health_report_finds_a_leak_between_splits(team):
    team.load(("Hello, world", "x", "train"), ("hello world", "x", "test"))
    latest_health(team.dataset)
    work_off()
    assert latest_health(team.dataset).findings["leaks"]["total"] == 1


def test_going_back_is_one_more_revision(team):
    team.load(("4", "IV"))
    curating.edit(team.example("4"), team.reviewer, output="IIII", reason="As on clocks")
    curating.go_back(history_of(team.example("4"))[-1], team.owner)
    history = history_of(team.example("4"))
    assert [step.output for step in history] == ["IV", "IIII", "IV"]
    assert [step.change.author for step in history] == [team.owner, team.reviewer, None]


def test_a_stale_edit_is_refused(team):
    team.load(("4", "VI"))
    seen = team.example("4").change_id
    curating.edit(team.example("4"), team.owner, output="IV", reason="Swapped")
    with pytest.raises(ValidationError, match="Someone changed"):
        curating.edit(team.example("4"), team.reviewer, output="4", reason="?", seen_change=seen)


@pytest.mark.parametrize(
    ("outcome", "outputs"), [("keep", ["IV"]), ("replace", ["IIII"]), ("both", ["IV", "IIII"])]
)
def test_a_conflict_is_decided_once_and_does_not_come_back(team, outcome, outputs):
    team.load(("4", "IV"), ("4", "IIII"))
    conflict = open_conflicts(team.dataset).get()
    for _ in range(2):
        curating.decide_conflict(conflict, team.reviewer, outcome)
    team.load(("4", "IV"), ("4", "IIII"))
    assert team.example("4").outputs == outputs
    assert count_conflicts(team.dataset) == 0


def test_contributors_are_exported_under_pseudonyms_unless_asked(team):
    team.load("4")
    team.answer("IV")
    team.decide()
    assert team.rows()[0].contributor == team.contributor.pseudonym
    assert team.rows(contributors="email")[0].contributor == "contributor@example.com"


def test_diffs_marks_and_guidelines_keep_text_as_text():
    assert diff("a<b", "a>b") == "<span>a</span><del>&lt;</del><ins>&gt;</ins><span>b</span>"
    assert doubted("<i>", [[0, 1]]) == "<mark>&lt;</mark>i&gt;"
    html = markdown("**i<n** <script>x</script> [a](javascript:alert(1))")
    assert "<strong>i&lt;n</strong> &lt;script&gt;" in html
    assert "href" not in html


def test_accepting_another_output_for_a_held_out_example_counts_as_an_edit(team):
    team.load(("4", "IV", "test"), ("5", "V", "test"))
    curating.edit(team.example("4"), team.owner, output="IV", alternatives=["IIII"], reason="Old")
    assert count_held_out_edits(team.dataset) == 1
