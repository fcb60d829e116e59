from datetime import timedelta

import pytest
from django.utils import timezone

from jobs.models import Worker, served_queues
from tests.processes import eventually
from tests.services import redis_server
from tests.team import roman_rows
from trainer.actions import set_plan
from trainer.models import Plan, Run


@pytest.mark.parametrize(
    ("database", "broker"), [("sqlite", "embedded"), ("postgresql", "redis")], indirect=["database"]
)
def test_a_scheduled_run_goes_to_the_gpu_worker_and_to_cpu_once_that_is_gone(team, site, broker):
    site.environment["CUDA_VISIBLE_DEVICES"] = ""
    if broker == "redis":
        site.environment["REDIS_URL"] = redis_server()
    set_plan(team.dataset, cron="0 3 * * *", after_changes=0, effort="quick")
    site.start()
    gpu_worker = site.celery("worker --queues=gpu --hostname=gpu@%h --concurrency=1")
    eventually(lambda: served_queues() == {"default", "cpu", "gpu"})

    def schedule(number):
        team.load(*roman_rows(60, 10, seed=number))
        Plan.objects.update(due_at=timezone.now() - timedelta(seconds=1))
        return eventually(Run.objects.filter(number=number).exclude(job__queue="").first)

    def published(run):
        return eventually(Run.objects.filter(pk=run.pk, result__isnull=False).first)

    first = published(schedule(1))
    assert (first.trigger, first.job.queue, first.job.pid) == ("schedule", "gpu", gpu_worker.pid)

    # Killed without a word, it is still believed in, so the next run is first sent its way.
    gpu_worker.kill()
    gpu_worker.wait()
    believed = Worker.objects.filter(name__startswith="gpu")
    believed.update(seen_at=timezone.now() + timedelta(hours=1))
    second = schedule(2)
    assert second.job.queue == "gpu"
    believed.update(seen_at=timezone.now())
    second = published(second)
    assert (second.trigger, second.job.queue, second.job.attempt) == ("schedule", "cpu", 1)
