from datetime import timedelta

import pytest
import time_machine
from django.core.exceptions import ValidationError
from django.utils import timezone

from jobs import actions
from jobs.lease import Crashed, Stopped, claim, perform
from jobs.models import Job


@pytest.fixture
def job(database):
    return actions.enqueue("seal", "key", queues=["default"])


def state_of(job):
    job.refresh_from_db()
    return job.state


def fall_silent():
    long_ago = timezone.now() - actions.LEASE - timedelta(seconds=1)
    Job.objects.update(heartbeat_at=long_ago, host="another machine")


def test_a_job_that_is_delivered_twice_is_claimed_once(job):
    assert claim(job.pk)
    assert claim(job.pk) is None


def test_jobs_with_one_key_do_not_overlap(job):
    with pytest.raises(actions.Busy):
        actions.enqueue("seal", "key", queues=["default"])
    actions.cancel(job)
    assert actions.enqueue("seal", "key", queues=["default"]).is_active


def test_a_job_says_when_no_worker_serves_its_queue(job):
    actions.record_presence("trainer", ["cpu"])
    assert job.lacks_worker
    actions.record_presence("importer", ["default"])
    assert not job.lacks_worker


def test_a_worker_that_was_given_up_on_cannot_publish(job):
    stale = claim(job.pk)
    fall_silent()
    actions.recover_lost()
    fresh = claim(job.pk)
    with pytest.raises(Stopped), stale.finishing():
        pytest.fail("the stale worker got to write")
    stale.hand_back()
    assert state_of(job) == "running"
    with fresh.finishing():
        pass
    assert state_of(job) == "done"


def test_a_job_that_keeps_crashing_is_tried_a_few_times_and_then_fails(job):
    def crash(lease):
        raise Crashed("Killed.")

    while lease := claim(job.pk):
        perform(lease, crash)
    assert (state_of(job), job.attempt, job.error) == ("failed", actions.MOST_LOSSES, "Killed.")


def test_a_refusal_fails_the_job_at_once_in_its_own_words(job):
    def refuse(lease):
        (lease.folder / "half").touch()
        raise ValidationError("Too little data.")

    lease = claim(job.pk)
    perform(lease, refuse)
    assert (state_of(job), job.error) == ("failed", "Too little data.")
    assert not lease.folder.exists()


def test_a_silent_process_that_is_seen_to_be_alive_keeps_its_job(job):
    claim(job.pk)
    with time_machine.travel(timezone.now() + 2 * actions.LEASE):
        actions.recover_lost()
    assert state_of(job) == "running"
