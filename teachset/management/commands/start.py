import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from accounts.queries import setup_path, site_lacks_owner
from curation.management.base import Command as BaseCommand
from teachset.operations.files import prepare_files
from teachset.operations.safety import require_safe_site
from teachset.supervisor import Supervisor


class Command(BaseCommand):
    help = "Run the site: web server, workers, scheduler and predictor."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="on loopback (default: 8000)")

    def handle(self, *, port: int, **options: Any) -> None:
        require_safe_site("127.0.0.1")
        supervisor = Supervisor(port)
        prepare_files()
        address = settings.SITE_URL if os.environ.get("TEACHSET_URL") else supervisor.address
        lines = [
            f"Teachset is ready at {supervisor.address}",
            "",
            *self.prepare(address),
            f"Its data is in {settings.HOME}. Ctrl-C stops it.",
        ]
        supervisor.run(on_ready=lambda: print(*lines, sep="\n", flush=True))

    def prepare(self, address: str) -> list[str]:
        """Get the site ready, and return what the person at the terminal has to know."""
        if not site_lacks_owner():
            return []
        return [f"It has no owner yet. To become its owner, open {address}{setup_path()}", ""]
