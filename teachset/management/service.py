"""What the commands share that run one process of a site, as each container does."""

import logging
from argparse import ArgumentParser
from typing import Any
from urllib.request import ProxyHandler, build_opener

from django.conf import settings
from django.core.exceptions import ValidationError

from curation.management.base import Command
from teachset.operations.logs import JsonFormatter
from teachset.servers import address_of, become, gunicorn, listen


class Service(Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--check",
            action="store_true",
            help="start nothing, and fail unless the one started with these options is healthy",
        )

    def handle(self, *, check: bool, **options: Any) -> None:
        if check:
            self.check_health(**options)
        else:
            self.run(**options)

    def run(self, **options: Any) -> None:
        raise NotImplementedError

    def check_health(self, **options: Any) -> None:
        raise NotImplementedError


class Server(Service):
    name: str
    default_port: int

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 in a container")
        parser.add_argument(
            "--port", type=int, default=self.default_port, help="default: %(default)s"
        )
        super().add_arguments(parser)

    def announce(self, news: str) -> None:
        record = logging.LogRecord("teachset", logging.INFO, "", 0, news, None, None)
        print(JsonFormatter().format(record) if settings.LOG_FORMAT == "json" else news, flush=True)

    def serve(self, host: str, port: int, *more: str) -> None:
        listener = listen(port, host)
        listener.set_inheritable(True)
        self.announce(f"The {self.name} is ready at {address_of(listener)}")
        become(" ".join([gunicorn(self.name, listener), *more]))

    def check_health(self, **options: Any) -> None:
        host = options["host"].replace("0.0.0.0", "127.0.0.1")
        address = f"http://{host}:{options['port']}/healthz"
        try:
            build_opener(ProxyHandler({})).open(address, timeout=5).close()
        except OSError as error:
            raise ValidationError(f"The {self.name} is not healthy: {error}.") from None


def require_redis() -> None:
    if not settings.REDIS_URL:
        raise ValidationError("Set REDIS_URL. Only `start` looks after the broker file.")
