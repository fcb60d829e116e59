"""Every fault of the drill. Each waits until there is something to break."""

import os
import random
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import psutil
import redis
from django.db import OperationalError, connection

from benchmarks.faults.crowd import Person
from benchmarks.faults.machine import Machine, wait_for
from jobs.broker import wake_worker
from jobs.models import Job
from teachset.servers import CELERY_BEAT, python_running
from trainer.engine.protocol import RESULT

Fault = Callable[[Machine], None]
WEB, POSTGRES = "teachset.wsgi", "bin/postgres -D"  # in their command lines
END_OF_LOG = {"sqlite": "PRAGMA wal_checkpoint(TRUNCATE)", "postgresql": "SELECT pg_switch_wal()"}


def kill(mark: str, machine: Machine) -> None:
    while True:
        with suppress(psutil.NoSuchProcess):
            return machine.find(mark)[0].kill()


def kill_a_web_process(machine: Machine) -> None:
    _wait_for_a_write()
    children = wait_for("a web process", lambda: machine.find(WEB)[1:])
    with suppress(psutil.NoSuchProcess):
        random.choice(children).kill()


def kill_family(mark: str, machine: Machine) -> None:
    """A process with its children, which would otherwise finish what they are doing."""
    _wait_for_a_write()
    parent = machine.find(mark)[0]
    for process in (*parent.children(), parent):
        with suppress(psutil.NoSuchProcess):
            process.kill()


def kill_the_publisher(machine: Machine) -> None:
    results = partial(machine.disk.glob, f"home/scratch/*/{RESULT}")
    earlier = set(results())
    wait_for("a run to end", lambda: set(results()) - earlier, pause=0.02)
    time.sleep(random.uniform(0, 0.3))
    kill("training@", machine)


def restart_postgres(machine: Machine) -> None:
    _wait_for_a_write()
    machine.find(POSTGRES)[0].send_signal(signal.SIGINT)  # its "fast" shutdown


def flush_redis(machine: Machine) -> None:
    def flushed() -> bool:
        with suppress(redis.RedisError), redis.from_url(os.environ["REDIS_URL"]) as client:
            return bool(client.flushall())
        return False

    wait_for("Redis", flushed)


def run_a_second_beat(machine: Machine) -> None:
    timer = threading.Timer(15, machine.start(python_running(CELERY_BEAT)).kill)
    timer.daemon = True
    timer.start()


def deliver_jobs_again(machine: Machine) -> None:
    """Twice each for the latest jobs, whether they wait, run or have ended."""

    def delivered() -> bool:
        with suppress(OperationalError):
            latest = Job.objects.exclude(queue="").order_by("-id")
            jobs = [*latest[:3], *latest.filter(kind="train")[:2]]
            return bool(jobs) and all(wake_worker(job.pk, job.queue) for job in 2 * jobs)
        connection.close()
        return False

    wait_for("the broker", delivered, pause=0.5)
    connection.close()


def fill_the_disk(machine: Machine) -> None:
    """The database's log is brought to its end, or it would go on in the room that it has."""
    _wait_for_a_write()
    with suppress(OperationalError), connection.cursor() as cursor:
        cursor.execute(END_OF_LOG[connection.vendor])
    connection.close()
    machine.fill_disk(seconds=random.uniform(2, 6))


def _wait_for_a_write() -> None:
    """Or few faults would fall between a request and its reply."""
    Person.is_writing.clear()
    Person.is_writing.wait(30)
    time.sleep(random.uniform(0, 0.04))


IN_BOTH: dict[str, Fault] = {
    "kill -9 the web server": partial(kill_family, WEB),
    "kill -9 one web process": kill_a_web_process,
    "kill -9 the worker": partial(kill, "default@"),
    "kill -9 the training worker": partial(kill, "training@"),
    "kill -9 the training worker as it publishes": kill_the_publisher,
    "kill -9 the training process": partial(kill, "-m trainer.engine "),
    "kill -9 beat": partial(kill, " beat"),
    "kill -9 the predictor": partial(kill, "teachset.predictor"),
    "run two beats": run_a_second_beat,
    "deliver jobs again": deliver_jobs_again,
    "fill the disk": fill_the_disk,
}
FAULTS: dict[str, dict[str, Fault]] = {
    "embedded": IN_BOTH | {"kill -9 start itself": partial(kill, "manage.py start")},
    "production": IN_BOTH
    | {
        "restart PostgreSQL": restart_postgres,
        "kill -9 PostgreSQL": partial(kill_family, POSTGRES),
        "kill -9 Redis": partial(kill, "redis-server"),
        "flush Redis": flush_redis,
    },
}
