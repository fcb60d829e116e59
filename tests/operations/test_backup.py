import io
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection

from curation.actions import uploading
from curation.actions.snapshots import seal
from curation.models import Dataset, Import, Snapshot
from dashboard.pay.checking import discrepancies_in
from payments.models import Reservation, Transfer
from payments.queries import books
from teachset.backup import saving
from teachset.backup.restoring import restore_site
from teachset.backup.tables import every_table
from teachset.operations.files import MARK
from tests.processes import ROOT
from tests.services import sqlite_only
from tests.team import Api

ODD = ["a\r\nb\u2028\\N\t", " 007 ", "😀\\", "null"]


def unwatched(*_):
    pass


def backup(watcher=unwatched):
    file = io.BytesIO()
    saving.save_site(file, watcher)
    return file


def everything():
    """Through the ORM and the file system, and not by the code that makes a backup."""
    rows = {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models()
        if model._meta.app_label not in ("auth", "contenttypes")
    }
    root = Path(settings.MEDIA_ROOT)
    files = [path for path in root.rglob("*") if path.is_file() and path.name != MARK]
    return rows | {str(path.relative_to(root)): path.read_bytes() for path in files}


def check_books():
    assert not list(books.missing_guards())
    assert not [fault for each in Dataset.objects.all() for fault in discrepancies_in(each)]


@sqlite_only
def test_a_site_is_equal_after_a_move_to_postgresql_and_back(scene, new_site):
    team = scene.team
    team.load(*((text, text, "train") for text in ODD))
    owner = Api(team.owner)
    owner("GET", "me")
    for snapshot in Snapshot.objects.all():
        seal(snapshot)
    digests = dict(Snapshot.objects.values_list("pk", "digest"))
    before, file = everything(), backup()
    assert len(digests) >= 2
    assert len(before["payments.Transfer"]) >= 4
    assert any(name.endswith(".safetensors") for name in before)

    for vendor in ("postgres", "sqlite"):
        with new_site(vendor):
            restore_site(file, unwatched)
            assert everything() == before
            check_books()
            for snapshot in Snapshot.objects.all():
                snapshot.digest = ""
                seal(snapshot)
                assert snapshot.digest == digests[snapshot.pk]
            found = owner("GET", "datasets/roman/examples?q=007")["results"]
            assert [example["input"] for example in found] == [" 007 "]
            file = backup()


@pytest.mark.parametrize("vendor", ["sqlite", "postgres"])
def test_work_goes_on_after_a_restore_and_is_paid(team, new_site, vendor):
    team.load("1", "2")
    team.answer("I")
    team.decide()
    team.settle(days=30)
    assert not Reservation.objects.exists()  # but the ledger's keys still name them
    last_ids, file = {table.name: table.last_id() for table in every_table()}, backup()
    assert last_ids["payments_reservation"]
    with new_site(vendor):
        restore_site(file, unwatched)
        assert {table.name: table.last_id() for table in every_table()} == last_ids
        team.answer("II")
        team.decide()
        assert team.earnings(team.contributor) == ("0.60", "0.00")
        check_books()


def test_a_backup_is_of_one_moment_and_holds_up_nobody(team, new_site):
    team.load("1", "2")
    team.answer("I")
    before, paid = everything(), threading.Event()

    def pay():
        team.decide()
        connection.close()

    def pay_half_way(_, stage):
        if stage.startswith("payments") and not paid.is_set():
            with ThreadPoolExecutor() as pool:
                pool.submit(pay).result()
            paid.set()

    file = backup(pay_half_way)
    assert Transfer.objects.exists()
    with new_site("sqlite"):
        restore_site(file, unwatched)
        assert everything() == before


def upload(team, text):
    return uploading.receive(team.dataset, team.owner, ContentFile(text.encode(), "a.csv"))


@sqlite_only
def test_files_that_come_and_go_during_a_backup_match_its_rows(team, new_site):
    going = upload(team, "going")

    def replace_it(_, stage):
        if stage == "Files" and going.file:
            going.file.delete()
            upload(team, "coming")

    file = backup(replace_it)
    before = everything()
    with new_site("sqlite"):
        assert restore_site(file, unwatched)["lost_files"] == []
        assert everything() == before
        assert Import.objects.exclude(file="").get().file.read() == b"coming"


@sqlite_only
def test_a_lost_file_is_named_and_does_not_stop_the_backup(team):
    name = upload(team, "lost").file.name
    default_storage.delete(name)
    assert saving.save_site(io.BytesIO(), unwatched)["lost_files"] == [name]


def rewritten(file, change):
    copy = io.BytesIO()
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(copy, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return copy


@sqlite_only
@pytest.mark.parametrize("vendor", ["sqlite", "postgres"])
def test_a_backup_that_does_not_fit_is_refused_and_leaves_nothing(team, new_site, vendor):
    team.load(("1", "I"))
    upload(team, "waiting")
    file = backup()
    with pytest.raises(ValidationError, match="not empty"):
        restore_site(file, unwatched)
    plain = rewritten(file, lambda _, content: content).getvalue()
    spoiled = {
        "not a whole backup": io.BytesIO(plain[:-100]),
        "Bad CRC": io.BytesIO(plain.replace(b"owner@example", b"owner@exbmple")),
        "should have": rewritten(file, lambda name, data: b"" if "_example." in name else data),
        "other tables": rewritten(file, lambda _, data: data.replace(b'"pseudonym"', b'"alias"')),
        "TEACHSET_CURRENCY=EUR": rewritten(file, lambda _, data: data.replace(b'"USD"', b'"EUR"')),
    }
    with new_site(vendor):
        empty = everything()
        for cause, bad in spoiled.items():
            with pytest.raises(ValidationError, match=cause):
                restore_site(bad, unwatched)
            assert everything() == empty


@sqlite_only
def test_the_commands_move_a_site_to_postgresql_in_the_same_home(team, site, new_site):
    team.load(("1", "I"))
    upload(team, "waiting")
    site.run("backup", "site.zip")
    assert (site.folder / "site.zip").stat().st_mode & 0o077 == 0
    exported = [row.input for row in team.rows()]
    with new_site("postgres") as environment:
        site.environment["DATABASE_URL"] = environment["DATABASE_URL"]
        with (site.folder / "site.zip").open("rb") as file:
            command = [sys.executable, ROOT / "manage.py", "restore", "-"]
            assert b"1 file," in subprocess.check_output(command, env=site.environment, stdin=file)
        assert [row.input for row in team.rows()] == exported
