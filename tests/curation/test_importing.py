import errno
import itertools
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from curation.actions import discarding, importing, uploading
from curation.actions.datasets import create_dataset
from curation.formats.writing import FORMATS
from curation.models import Change, Conflict, Example, Import
from curation.queries.browsing import Filters, page_of_examples
from curation.queries.examples import count_conflicts, open_conflicts
from curation.text import comparable
from dashboard import curating
from jobs.actions import cancel, recover_lost
from jobs.models import Job
from labeling.actions.answering import propose
from tests.processes import eventually
from tests.team import Team, work_off, write_jsonl

datasets = itertools.count()
property_test = settings(
    max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


def report(upload):
    return {name: count for name in upload.TALLIES if (count := getattr(upload, name))}


@pytest.fixture(params=[2, 1000], ids=["across batches", "in one batch"])
def batches(request, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_ROWS", request.param)


@pytest.fixture
def half_way(monkeypatch):
    """Calls a function once the next import has staged its rows, and before it shows them."""

    def arrange(meanwhile):
        stage_all = importing._stage_all

        def paused(*arguments):
            monkeypatch.setattr(importing, "_stage_all", stage_all)
            stage_all(*arguments)
            meanwhile()

        monkeypatch.setattr(importing, "_stage_all", paused)

    return arrange


def test_the_report_accounts_for_every_row_and_a_repeat_adds_nothing(team, batches):
    rows = [("4", "IV"), "5", "6", (" 4", "IV\n"), ("4", "IIII"), ("6", "VI"), ("4", "IIII")]
    assert report(team.load(*rows)) == {"added": 2, "tasks": 1, "duplicate": 3, "conflicting": 1}
    assert report(team.load(*rows)) == {"duplicate": 7}
    assert team.pairs() == {"4": "IV", "6": "VI"}
    assert [conflict.output for conflict in open_conflicts(team.dataset)] == ["IIII"]
    assert team.next_task().task.input == "5"
    assert team.next_task(team.colleague) is None
    team.check_counts()


def test_a_file_can_give_outputs_to_inputs_that_wait(team):
    team.load({"input": "4", "source": "book"})
    assert report(team.load(("4", "IV"), ("4", "IIII"))) == {"added": 1, "conflicting": 1}
    assert (team.example("4").output, team.example("4").metadata) == ("IV", '{"source":"book"}')
    assert team.next_task() is None
    team.check_counts()


def test_a_repeated_row_adds_its_metadata_once_and_undo_takes_that_back(team, batches):
    first = team.load({"input": "4", "output": "IV", "book": "a", "page": 1}, "5", "6")
    Example.objects.filter(input="4").update(score=2)
    rows = [
        {"input": "4", "output": "IIII", "book": "of a rival"},
        {"input": "4", "page": 9},
        {"input": "5", "page": 5},
        {"input": "6", "output": "VI", "page": 6},
        {"input": "4", "output": "IV", "page": 2, "line": 3},
    ]

    def metadata():
        return [team.example(text).metadata for text in "456"]

    upload = team.load(*rows)
    assert (upload.amended, upload.added, upload.conflicting) == (2, 1, 1)
    assert metadata() == ['{"book":"a","page":2,"line":3}', '{"page":5}', '{"page":6}']
    assert (team.example("4").score, open_conflicts(team.dataset).count()) == (2, 1)
    assert team.load(*rows).amended == 0
    with pytest.raises(ValidationError, match="Undo that one first"):
        curating.undo_import(first, team.owner)
    curating.undo_import(upload, team.owner)
    assert metadata() == ['{"book":"a","page":1}', "", ""]
    assert team.next_task().task.input in "56"
    team.check_counts()


def test_an_old_file_does_not_bring_back_what_was_corrected_or_removed(team):
    team.load(("4", "VI"), ("5", "V"))
    curating.edit(team.example("4"), team.owner, output="IV", reason="Swapped")
    curating.act_on(team.dataset, [team.example("5").pk], "remove", team.owner)
    assert report(team.load(("4", "VI"), ("5", "V"))) == {"duplicate": 2}
    assert team.pairs() == {"4": "IV"}


def test_in_one_file_test_beats_train_and_afterwards_the_split_stays(team, batches):
    team.load(("4", "IV", "train"), ("5", "V", "train"), ("4", "IV", "test"), ("4", "IV", "dev"))
    upload = team.load(("4", "IV", "train"), ("5", "V", "test"))
    assert (team.example("4").split, team.example("5").split) == ("test", "train")
    assert upload.split_kept == 2
    team.check_counts()


def test_the_split_option_is_for_rows_that_name_none(team):
    team.load(("4", "IV", "test"), ("5", "V"), split="validation")
    assert (team.example("4").split, team.example("5").split) == ("test", "validation")


def test_hashed_splits_are_eighty_ten_ten_and_keep_a_group_together(team):
    team.load(*((str(number), "x") for number in range(3000)))
    assert team.dataset.accepted_by_split == pytest.approx(
        {"train": 2400, "validation": 300, "test": 300}, abs=60
    )
    rows = [{"input": f"line {n}", "output": "x", "book": str(n % 30)} for n in range(300)]
    team.load(*rows, options={"group_column": "book"})
    assert len({(row.metadata, row.split) for row in team.rows() if row.metadata}) == 30


def test_a_bad_row_is_named_and_nothing_is_stored(team, batches):
    rows = [("1", "I"), ("2", "II"), ("3", "III"), ("a\0", "x"), ("5", "V")]
    with pytest.raises(ValidationError, match="line 4: the input holds a NUL"):
        team.load(*rows)
    assert not Example.objects.exists()
    assert not Change.objects.exists()
    assert report(team.load(*rows, skip_refused=True)) == {"added": 4, "refused": 1}


def test_a_dry_run_reports_the_same_and_keeps_nothing(team):
    team.load(("4", "IV"), "5")
    rows = [("4", "IIII"), ("5", "V"), ("6", "VI"), "7"]
    foreseen = report(team.load(*rows, dry_run=True))
    assert (team.pairs(), Example.objects.count(), Conflict.objects.count()) == ({"4": "IV"}, 2, 0)
    assert foreseen == report(team.load(*rows)) == {"added": 2, "tasks": 1, "conflicting": 1}


def test_nothing_of_a_running_import_is_seen_and_people_go_on_working(team, half_way):
    team.load(("1", "I"), "2")
    propose(team.dataset, team.colleague, "4", "IV")

    def meanwhile():
        assert len(page_of_examples(team.dataset, Filters()).examples) == 2
        assert count_conflicts(team.dataset) == 0
        team.answer("II")
        assert team.next_task() is None
        team.decide(), team.decide()
        assert team.pairs() == {"1": "I", "2": "II", "4": "IV"}

    half_way(meanwhile)
    upload = team.load(("1", "one"), ("2", "II"), ("3", "III"), ("4", "IIII"), "5")
    assert report(upload) == {"added": 1, "tasks": 1, "duplicate": 1, "conflicting": 2}
    assert team.pairs() == {"1": "I", "2": "II", "3": "III", "4": "IV"}
    team.check_counts()


def test_a_cancelled_import_leaves_only_the_paid_answer_that_shared_an_input(team, half_way):
    propose(team.dataset, team.colleague, "4", "IV")
    half_way(lambda: (team.decide(), cancel(Job.objects.get())))
    with pytest.raises(ValidationError, match="Cancelled"):
        team.load(("3", "III"), ("4", "IIII"))
    assert (team.pairs(), Example.objects.count(), Conflict.objects.count()) == ({"4": "IV"}, 1, 0)
    team.check_counts()


@pytest.mark.parametrize("then", ["import again", "leave it"])
def test_an_import_that_is_killed_half_way_shows_nothing(team, site, tmp_path, then):
    rows = ({"input": str(number), "output": "x"} for number in range(60_000))
    path = write_jsonl(tmp_path / "large.jsonl", rows)
    command = site.spawn("import", "roman", path)
    eventually(Example.objects.exists)
    command.kill()
    command.wait()
    assert team.pairs() == {}
    if then == "import again":
        assert report(team.load(("7", "VII"))) == {"added": 1}
    else:
        recover_lost()
        discarding.clear_abandoned()
        work_off()
    assert Example.objects.count() == len(team.pairs()) == (then == "import again")


def test_undo_takes_back_all_but_what_people_have_changed_since(team):
    team.load(("1", "I"), "2")
    rows = [("1", "one"), ("2", "II"), ("3", "III"), ("4", "VI"), "5"]
    upload = team.load(*rows)
    curating.edit(team.example("4"), team.owner, output="IV", reason="Swapped")
    assert curating.undo_import(upload, team.owner) == curating.undo_import(upload, team.owner) == 3
    assert team.pairs() == {"1": "I", "4": "IV"}
    assert count_conflicts(team.dataset) == 0
    assert team.next_task().task.input == "2"
    assert team.next_task(team.colleague) is None
    team.check_counts()
    assert report(team.load(*rows)) == {"added": 2, "tasks": 1, "duplicate": 1, "conflicting": 1}


def test_undo_does_not_take_rows_from_under_a_later_import(team):
    wrong = team.load(("1", "I"), ("4", "IIII"))
    team.load(("1", "I"), ("4", "IIII"))  # a mere repeat does not stand in the way
    team.load(("6", "VI"))
    corrected = team.load(("1", "I"), ("4", "IV"), ("5", "V"))
    with pytest.raises(ValidationError, match=f"Import {corrected.pk} "):
        curating.undo_import(wrong, team.owner)
    curating.undo_import(corrected, team.owner)
    curating.undo_import(wrong, team.owner)
    assert team.pairs() == {"6": "VI"}


def test_nobody_takes_over_a_dataset_that_an_import_is_creating(team, half_way, tmp_path):
    def meanwhile():
        with pytest.raises(ValidationError, match="An import is creating"):
            create_dataset(team.owner, name="secret")

    half_way(meanwhile)
    draft = create_dataset(None, name="secret", is_draft=True)
    curating.import_path(draft, write_jsonl(tmp_path / "a.jsonl", [{"input": "4"}]))
    assert not draft.memberships.exists()


def test_nothing_stays_of_an_upload_that_did_not_fit(team):
    class Overflowing(ContentFile):
        def chunks(self):
            yield b"input,output"
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        uploading.receive(team.dataset, team.owner, Overflowing(b"x", name="a.csv"))
    assert default_storage.listdir("uploads") == ([], [])
    assert not Import.objects.exists()


def test_an_upload_that_nobody_imports_is_deleted_after_a_week(team):
    upload = uploading.receive(team.dataset, team.owner, ContentFile(b"input\n4\n", "a.csv"))
    for days, is_kept in ((6, True), (8, False)):
        Import.objects.update(created_at=timezone.now() - timedelta(days=days))
        discarding.clear_abandoned()
        assert upload.file.storage.exists(upload.file.name) == is_kept


texts = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=12)
filled = texts.filter(str.strip)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)
rows = st.fixed_dictionaries(
    {
        "input": filled,
        "output": st.lists(filled, max_size=3, unique_by=comparable),
        "split": st.sampled_from(["", "train", "validation", "test"]),
        "metadata": st.dictionaries(texts | st.sampled_from(["input", "split"]), values),
    }
)


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
@property_test
@given(st.lists(rows, min_size=1, max_size=6, unique_by=lambda row: comparable(row["input"])))
def test_export_then_import_gives_the_same_dataset(database, tmp_path, format, rows):
    first, second = (Team(tmp_path, f"d{next(datasets)}") for _ in range(2))
    first.load(*rows)
    exported = first.rows(statuses=["accepted", "unlabelled"])
    assert [(row.input, row.output) for row in exported] == [
        (row["input"], next(iter(row["output"]), None)) for row in rows
    ]
    path = tmp_path / f"export.{format}"
    path.write_bytes(b"".join(FORMATS[format].write(exported)))
    curating.import_path(second.dataset, path)
    assert second.rows(statuses=["accepted", "unlabelled"]) == exported


@property_test
@given(st.lists(st.lists(st.tuples(filled, st.sampled_from(["", "train", "test"])), min_size=1)))
def test_an_input_never_leaves_its_split_whatever_is_imported_later(database, tmp_path, files):
    team, known = Team(tmp_path, f"d{next(datasets)}"), {}
    for file in files[:4]:
        repeats = [(text, "x", "validation") for text in known]
        team.load(*((text, "x", split) for text, split in file), *repeats)
        splits = {row.input: row.split for row in team.rows()}
        assert known.items() <= splits.items()
        assert len(set(map(comparable, splits))) == len(splits)
        known = splits
