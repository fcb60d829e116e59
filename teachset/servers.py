"""How each process of a site is started. The servers get a socket that is already open."""

import os
import socket
import sys
from typing import NoReturn

from django.conf import settings
from django.core.exceptions import ValidationError

from teachset import APPS_ROOT

PROGRAMS = {
    "web server": "teachset.wsgi --preload --workers=2 --threads=8",
    "predictor": "teachset.predictor --workers=1 --threads=32 --keep-alive=0",
}
CELERY = "celery --app=teachset.celery --quiet"
CELERY_BEAT = f"{CELERY} beat"
QUIET_AS_ROOT = "ignore:You're running the worker with superuser"  # as in many containers


def listen(port: int, host: str = "127.0.0.1") -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError, OverflowError:
        raise ValidationError(
            f"Port {port} is not free on {host}. Pick another with --port."
        ) from None


def address_of(listener: socket.socket) -> str:
    return "http://{}:{}".format(*listener.getsockname())


def gunicorn(name: str, listener: socket.socket) -> str:
    return (
        f"gunicorn {PROGRAMS[name]} --bind=fd://{listener.fileno()} --graceful-timeout=3 "
        "--no-control-socket --log-level=warning"
    )


def celery_worker(name: str, queues: str) -> str:
    return (
        f"{CELERY} worker --without-gossip --without-mingle --without-heartbeat "
        f"--hostname={name}@%h --queues={queues} --concurrency={4 if queues == 'default' else 1}"
    )


def python_running(program: str) -> list[str]:
    return [sys.executable, "-P", "-W", QUIET_AS_ROOT, "-m", *program.split()]


def become(program: str) -> NoReturn:
    """In this very process, so that signals reach it."""
    os.execve(sys.executable, python_running(program), child_environment())


def child_environment() -> dict[str, str]:
    """Lets a child find this site, and `teachset` in a checkout that was never installed."""
    checkout = APPS_ROOT if (APPS_ROOT / "manage.py").exists() else ""
    search_path = os.pathsep.join(filter(None, [str(checkout), os.environ.get("PYTHONPATH")]))
    return {**os.environ, "TEACHSET_HOME": str(settings.HOME), "PYTHONPATH": search_path}
