import logging

from celery import Celery

app = Celery("teachset")
app.config_from_object("django.conf:settings", namespace="CELERY")
log = logging.getLogger(__name__)


def wake_worker(job_id: int, queue: str) -> bool:
    try:
        app.send_task("jobs.perform", args=[job_id, queue], queue=queue, retry=False)
    except Exception as error:  # each transport has its own, for being away and for being full
        log.warning("Job %s waits for the broker: %s", job_id, error)
        return False
    return True
