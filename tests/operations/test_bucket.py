"""Files in a real S3 server: the one that docker-compose.remote.yml runs."""

import io
import re
import socket
import tracemalloc
from contextlib import contextmanager
from datetime import timedelta

import pytest
import time_machine
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import override_settings

from curation.actions import uploading
from curation.formats.records import ReadOptions
from curation.formats.writing import FORMATS
from teachset.backup.restoring import restore_site
from teachset.backup.saving import save_site
from teachset.operations.bucket import Bucket
from teachset.operations.files import prepare_files, require_files
from teachset.outside import bucket_settings
from tests.containers import PRIVATE_ADDRESS, Containers, new_dotenv, services_of
from tests.operations.test_backup import unwatched, upload
from tests.processes import Site
from tests.services import sqlite_only
from tests.team import Team, work_off
from trainer import files

pytestmark = sqlite_only


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    dotenv = new_dotenv(PRIVATE_ADDRESS=PRIVATE_ADDRESS)
    with Site(tmp_path_factory.mktemp("storage"), {}) as site:
        containers = Containers(site)
        compose_files = ["docker-compose.yml", "docker-compose.remote.yml"]
        containers.services = services_of(compose_files, dotenv)
        containers.up("storage")
        containers.wait_for("storage")
        yield f"http://teachset:{dotenv['STORAGE_PASSWORD']}@{containers.addresses['storage']}:8333"


@contextmanager
def files_in(url):
    options = bucket_settings(url)
    bucket = {"BACKEND": "teachset.operations.bucket.Bucket", "OPTIONS": options}
    with override_settings(BUCKET=options, STORAGES={**settings.STORAGES, "default": bucket}):
        yield


@pytest.fixture
def bucket(server, database, tmp_path):
    with files_in(f"{server}/teachset/{tmp_path.name}"):
        prepare_files()
        yield


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet"])
def test_uploads_of_one_name_stay_apart_and_are_imported_from_the_bucket(team, bucket, format):
    team.load(("4", "IV"))
    content = b"".join(FORMATS[format].write(iter(team.rows())))
    other = Team(team.folder, "other")
    ours = uploading.receive(other.dataset, team.owner, ContentFile(content, f"a.{format}"))
    upload(team, "input,output\n5,V\n")
    uploading.start(ours, ReadOptions())
    work_off()
    assert other.pairs() == {"4": "IV"}
    assert len(default_storage.listdir("uploads")[1]) == 1


def test_a_large_file_is_not_held_in_memory(bucket, tmp_path, monkeypatch):
    monkeypatch.setattr(default_storage, "max_memory_size", Bucket.max_memory_size // 8)
    name = default_storage.save("large", ContentFile(b"x" * 2**22))
    tracemalloc.start()
    with default_storage.open(name) as file:
        held, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert len(file.read()) == 2**22
    assert held < 2**21


def test_a_folder_is_fetched_and_deleted_whole_and_a_lost_one_is_no_empty_model(bucket, tmp_path):
    (tmp_path / "model/inner").mkdir(parents=True)
    (tmp_path / "model/inner/weights").write_text("1")
    files.store_folder(tmp_path / "model", "models/1-a")
    with override_settings(MODEL_CACHE=tmp_path / "cache"):
        assert (files.local_folder("models/1-a") / "inner/weights").read_text() == "1"
    files.delete_folder("models/1-a")
    with pytest.raises(FileNotFoundError):
        files.zipped("models/1-a")


def test_a_backup_is_restored_into_a_bucket_and_made_from_one(team, server, new_site):
    name, file = upload(team, "waiting").file.name, io.BytesIO()
    save_site(file, unwatched)
    with new_site("sqlite"), files_in(f"{server}/restored"):
        restore_site(file, unwatched)
        assert default_storage.open(name).read() == b"waiting"
        assert save_site(io.BytesIO(), unwatched)["files"] == [name]


def test_a_job_waits_while_the_bucket_is_away(team, bucket, monkeypatch):
    waiting = upload(team, "input,output\n4,IV\n")
    job = uploading.start(waiting, ReadOptions())
    monkeypatch.setattr(Bucket.client_config, "retries", {"total_max_attempts": 1})
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with files_in(f"http://key:secret@127.0.0.1:{unanswered.getsockname()[1]}/teachset"):
            work_off()
    job.refresh_from_db()
    assert (job.state, job.error) == ("queued", "The file storage is away.")
    with time_machine.travel(job.due_at + timedelta(seconds=1)):
        work_off()
    assert team.pairs() == {"4": "IV"}


def test_wrong_keys_are_said_to_be_wrong(database, server):
    wrong = re.sub(":[^:]*@", ":wrong@", server)
    with files_in(f"{wrong}/teachset"), pytest.raises(PermissionError, match="refuses these keys"):
        prepare_files()


def test_a_process_that_would_not_see_the_sites_files_does_not_start(team, bucket):
    upload(team, "in the bucket")
    folder = {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    with override_settings(IS_EMBEDDED=False):
        require_files()
        with override_settings(BUCKET={}, STORAGES={**settings.STORAGES, "default": folder}):
            with pytest.raises(ValidationError, match="TEACHSET_STORAGE_URL"):
                require_files()
            with pytest.raises(ValidationError, match="names files that are not in"):
                prepare_files()
