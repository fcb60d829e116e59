import re
import socket
from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError

from jobs.models import QUEUES, present_workers
from teachset.management.service import Service, require_redis
from teachset.operations.files import require_files
from teachset.servers import become, celery_worker


class Command(Service):
    help = "Run only a worker. It may be on another machine."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queues", required=True, help="default (imports, mail, what is due), cpu or gpu"
        )
        parser.add_argument("--name", help="for a second worker on these queues and this machine")
        super().add_arguments(parser)

    def run(self, **options: Any) -> None:
        queues = options["queues"].split(",")
        if queues != ["default"] and not set(queues) <= set(QUEUES) - {"default"}:
            raise ValidationError("--queues is default, cpu, gpu or gpu,cpu.")
        require_redis()
        require_files()
        become(celery_worker(_name(options), options["queues"]))

    def check_health(self, **options: Any) -> None:
        name = f"{_name(options)}@{socket.gethostname()}"
        if not present_workers().filter(name=name).exists():
            raise ValidationError(f"The worker {name} gives no sign of life.")


def _name(options: dict[str, Any]) -> str:
    name = options["name"] or options["queues"].replace(",", "-")
    if not re.fullmatch(r"[\w.-]{1,40}", name):
        raise ValidationError("A worker's name has up to 40 letters, digits, dots and dashes.")
    return str(name)
