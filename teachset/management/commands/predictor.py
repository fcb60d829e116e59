import os
import sys
from argparse import ArgumentParser
from typing import Any

from curation.management.base import Command as BaseCommand
from teachset.servers import address_of, child_environment, gunicorn, listen


class Command(BaseCommand):
    help = "Run only the process that keeps models loaded. `start` runs one by itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 in a container")
        parser.add_argument("--port", type=int, default=8001, help="default: 8001")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        listener = listen(port, host)
        listener.set_inheritable(True)
        print(f"The predictor is ready at {address_of(listener)}", flush=True)
        command = [sys.executable, "-P", "-m", *gunicorn("predictor", listener).split()]
        os.execve(sys.executable, command, child_environment())
