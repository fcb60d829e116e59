"""The two ways to run a site. Everything that they store is on the drill's disk."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import psycopg

from benchmarks.commands import MANAGE
from benchmarks.data.sites import free_port
from benchmarks.faults.machine import Machine, wait_for


def prepare(machine: Machine, set_up: str) -> None:
    """Start the services, and put the site's settings into this process's environment."""
    (machine.disk / "tmp").mkdir()
    os.environ |= {
        "TEACHSET_HOME": str(machine.disk / "home"),
        "TMPDIR": str(machine.disk / "tmp"),
        "TEACHSET_PRIVATE_WEBHOOKS": "1",
        "DATABASE_URL": _start_postgres(machine) if set_up == "production" else "",
        "REDIS_URL": _start_redis(machine) if set_up == "production" else "",
    }


def start_site(machine: Machine, set_up: str) -> str:
    port = free_port()
    commands = [f"start --port={port}"]
    if set_up == "production":
        predictor = free_port()
        os.environ["TEACHSET_PREDICTOR_URL"] = f"http://127.0.0.1:{predictor}"
        commands = [f"web --port={port}", f"predictor --port={predictor}", "beat"]
        commands += ["worker --queues=default", "worker --queues=cpu --name=training"]
    for command in commands:
        machine.keep_running([*MANAGE, *command.split()])
    return f"http://127.0.0.1:{port}"


def postgres_programs() -> Path | None:
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    initdb = shutil.which("initdb", path=os.pathsep.join([os.environ["PATH"], *map(str, debian)]))
    return Path(initdb).resolve().parent if initdb else None


def _start_postgres(machine: Machine) -> str:
    programs = postgres_programs()
    if programs is None:
        raise SystemExit("Put PostgreSQL's initdb on the PATH, or use --only embedded.")
    data, port = machine.disk / "postgres", free_port()
    data.mkdir()
    who = {"cwd": machine.disk}
    if not os.geteuid():  # PostgreSQL refuses to run as root
        who["user"] = "postgres"
        shutil.chown(data, "postgres")
    initdb = [programs / "initdb", data, "-U", "teachset", "-E", "UTF8", "--locale=C.UTF-8"]
    machine.start(initdb, **who).wait()
    options = [f"--port={port}", "--listen_addresses=127.0.0.1", "--unix_socket_directories="]
    options += ["--dynamic_shared_memory_type=sysv"]  # which ends with the namespace
    machine.keep_running([programs / "postgres", "-D", data, *options], **who)
    url = f"postgres://teachset@127.0.0.1:{port}/postgres"

    def answers() -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(url):
            return True
        return False

    wait_for("PostgreSQL", answers)
    return url


def _start_redis(machine: Machine) -> str:
    port = free_port()
    options = ["--bind", "127.0.0.1", "--port", port, "--appendonly", "yes", "--dir", machine.disk]
    machine.keep_running(["redis-server", *options])
    return f"redis://127.0.0.1:{port}/0"
