from celery import Celery

app = Celery("teachset")
app.config_from_object("django.conf:settings", namespace="CELERY")


def wake_worker(job_id: int, queue: str) -> None:
    app.send_task("jobs.perform", args=[job_id, queue], queue=queue, retry=False)
