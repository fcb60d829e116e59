"""The services of a compose file as plain processes, with their own commands and environment.

What Docker would give each container is stood in for: a loopback address in place of its name, a
folder in place of its volume, and the tests' PostgreSQL server in place of the postgres service.
"""

import json
import os
import random
import re
import secrets
import socket
import subprocess
import sys
from collections import defaultdict
from itertools import count

from tests.processes import ROOT, eventually
from tests.services import program

PASSWORDS = ("POSTGRES_PASSWORD", "REDIS_PASSWORD", "STORAGE_PASSWORD", "TEACHSET_SECRET_KEY")
PRIVATE_ADDRESS = "192.0.2.1"  # for documentation, and never connected to
WEED_PARTS = ("master", "volume", "filer")
IMAGE_ENVIRONMENT = dict(
    pair.split("=")
    for line in re.findall(r"^ENV (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    for pair in line.split()
)


def new_dotenv(**values):
    given = {name: secrets.token_hex(32) for name in PASSWORDS}
    return {"TEACHSET_URL": "https://example.com", **given, **values}


def compose_config(files, dotenv, *options):
    chosen = [part for name in files for part in ("--file", ROOT / name)]
    command = [program("docker-compose"), *chosen, "--env-file", os.devnull, *options]
    environment = {"PATH": os.environ["PATH"], "HOME": os.devnull, **dotenv}
    return subprocess.run(
        [*command, "config", "--format=json"], env=environment, capture_output=True, text=True
    )


def services_of(files, dotenv, *options):
    done = compose_config(files, dotenv, *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["services"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Containers:
    def __init__(self, site, database_url=""):
        self.site, self.database_url = site, database_url
        self.services, self.running = {}, {}
        network, hosts = f"127.{random.randint(1, 250)}.{random.randint(1, 250)}", count(1)
        self.addresses = defaultdict(lambda: f"{network}.{next(hosts)}")
        self.share_volumes = True

    def up(self, *names):
        for name in names:
            command = self._command(name, self.services[name]["command"])
            self.running[name] = self.site.launch(command, self._environment(name), self.data(name))

    def stop(self, *names):
        for name in names:
            self.running[name].terminate()
        return [self.running[name].wait() for name in names]

    def run(self, name, command, **options):
        return subprocess.run(
            self._command(name, command),
            env=self._environment(name),
            cwd=self.data(name),
            capture_output=True,
            **options,
        )

    def is_healthy(self, name):
        assert name not in self.running or self.running[name].poll() is None
        return self.run(name, self.services[name]["healthcheck"]["test"][1:]).returncode == 0

    def wait_for(self, name):
        eventually(lambda: self.is_healthy(name))

    def data(self, name):
        [volume] = self.services[name]["volumes"]
        folder = self.site.folder / "volumes" / (volume["source"] if self.share_volumes else name)
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def reached_from_outside(self, text):
        """An address on the private network leads to the service that publishes that port."""
        for name, service in self.services.items():
            for port in service.get("ports", []):
                if port["host_ip"] != "127.0.0.1":
                    published = f"@{port['host_ip']}:{port['published']}"
                    text = text.replace(published, f"@{name}:{port['target']}")
        return text

    def _command(self, name, words):
        own = re.compile(r"0\.0\.0\.0|127\.0\.0\.1")
        words = [self._local(name, own.sub(self.addresses[name], word)) for word in words]
        if words[0] == "teachset":
            return [sys.executable, ROOT / "manage.py", *words[1:]]
        if words[0] == "server":  # SeaweedFS's image runs it, and it names its sockets by port
            ports = [f"-{part}.port={random.randint(11_000, 19_000)}" for part in WEED_PARTS]
            return [program("weed"), *words, *ports]
        return [program(words[0]), *words[1:]]

    def _environment(self, name):
        service = self.services[name]
        given = (IMAGE_ENVIRONMENT if "build" in service else {}) | service["environment"]
        basics = {"PATH": os.environ["PATH"], "AWS_EC2_METADATA_DISABLED": "true"}
        return basics | {key: self._local(name, text) for key, text in given.items() if text}

    def _local(self, name, text):
        text = self.reached_from_outside(text)
        if text.startswith("postgres://"):
            given = self.services["postgres"]["environment"]
            wanted = "postgres://{POSTGRES_USER}:{POSTGRES_PASSWORD}@postgres:5432/{POSTGRES_DB}"
            assert text == wanted.format(**given)
            return self.database_url
        if found := re.fullmatch(r"(\w+://(?:.*@)?)([^:]+)(:\d+.*)", text):
            if found[2] in self.services:
                return found[1] + self.addresses[found[2]] + found[3]
            assert found[2].startswith("127."), f"{name} would reach for {found[2]}"
        return re.sub(r"(?<!\w)/data\b", str(self.data(name)), text)
