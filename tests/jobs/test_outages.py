import errno
import os
import sqlite3
from datetime import UTC, datetime, timedelta

import psutil
import pytest
import time_machine
from django.db import OperationalError, connection
from django.utils import timezone

from jobs import actions, broker, lease
from jobs.lease import Crashed, claim, perform
from jobs.models import Job
from tests.services import sqlite_only
from tests.team import Api, browser_of


@pytest.fixture
def job(database):
    return actions.enqueue("seal", "key", queues=["default"])


def now(job):
    return Job.objects.get(pk=job.pk)


def full_disk(_):
    with open("/dev/full", "wb", buffering=0) as file:  # noqa: PTH123
        file.write(b"x")


def away_for(statements):
    def refuse(execute, *arguments):
        if next(statements, None) is not None:
            raise OperationalError("connection to server at 10.0.0.5 failed")
        return execute(*arguments)

    return refuse


def test_a_job_waits_out_a_full_disk_with_growing_pauses(job):
    pauses = []
    for _ in range(2 * actions.MOST_LOSSES):
        perform(claim(job.pk), full_disk)
        assert (now(job).state, now(job).error) == ("queued", "The disk is full.")
        assert claim(job.pk) is None
        pauses.append(now(job).due_at - timezone.now())
        Job.objects.update(due_at=None)
    assert pauses == sorted(pauses)
    assert actions.LONGEST_PAUSE / 2 < pauses[-1] <= actions.LONGEST_PAUSE
    perform(claim(job.pk), lambda _: None)
    assert (now(job).state, now(job).error) == ("done", "")


@sqlite_only
def test_an_outage_that_never_ends_fails_the_job_in_the_end(job):
    Job.objects.update(delays=actions.MOST_DELAYS - 1)
    perform(claim(job.pk), full_disk)
    assert (now(job).state, now(job).error) == ("failed", "The disk is full.")


def test_a_worker_hands_its_job_back_as_soon_as_the_database_returns(job, monkeypatch):
    monkeypatch.setattr(lease, "HEARTBEAT_SECONDS", 0.05)
    claimed = claim(job.pk)
    with connection.execute_wrapper(away_for(iter(range(4)))):
        perform(claimed, lambda _: Job.objects.count())
    assert (now(job).state, now(job).losses) == ("queued", 0)
    with time_machine.travel(timezone.now() + actions.FIRST_PAUSE):
        assert claim(job.pk)


@sqlite_only
def test_work_that_saves_headway_may_be_killed_any_number_of_times(job):
    def save_and_crash(lease):
        lease.note_headway()
        raise Crashed("Killed.")

    for _ in range(2 * actions.MOST_LOSSES):
        perform(claim(job.pk), save_and_crash)
    assert now(job).state == "queued"


@sqlite_only
def test_a_new_process_with_the_id_of_a_dead_one_does_not_hold_its_job(job):
    claim(job.pk)
    started = datetime.fromtimestamp(psutil.Process().create_time(), UTC)
    Job.objects.update(heartbeat_at=started - timedelta(seconds=1))
    with time_machine.travel(started):
        actions.recover_lost()
    assert now(job).state == "queued"


@sqlite_only
def test_a_job_that_the_broker_refused_is_sent_at_the_next_sweep(job, monkeypatch):
    sent = []

    def send(*_, args, **__):
        sent.append(args)
        if len(sent) == 1:
            raise sqlite3.OperationalError(os.strerror(errno.ENOSPC))

    monkeypatch.setattr(broker.app, "send_task", send)
    actions.worker_arrived("worker", ["default"])
    actions.sweep()
    actions.sweep()
    assert sent == 2 * [[job.pk, "default"]]


@sqlite_only
def test_pages_and_api_say_503_while_the_database_is_away(team, caplog):
    api, browser = Api(team.owner).client, browser_of(team.owner)
    api.raise_request_exception = browser.raise_request_exception = False
    with connection.execute_wrapper(away_for(iter(range(99)))):
        replies = [api.post("/api/v1/datasets/roman/tasks/next"), api.get("/healthz")]
        replies.append(browser.get("/d/roman/"))
    assert {(reply.status_code, reply["Retry-After"]) for reply in replies} == {(503, "2")}
    assert replies[0].json()["error"]["code"] == "unavailable"
    assert not any("10.0.0.5" in reply.text for reply in replies)
    assert "10.0.0.5" in caplog.text
    assert "Traceback" not in caplog.text
    assert browser.get("/d/roman/").status_code == 200
