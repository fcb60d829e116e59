from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError

from accounts.queries import setup_path, site_lacks_owner
from teachset.management.service import Server, require_redis
from teachset.operations import safety
from teachset.operations.files import require_files


class Command(Server):
    help = "Run only the web server."
    name, default_port = "web server", 8000

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--processes", type=int, default=2, help="default: %(default)s")

    def run(self, **options: Any) -> None:
        if options["processes"] < 1:
            raise ValidationError("--processes is 1 or more.")
        safety.require_safe_site(options["host"])
        safety.require_shared_secret("TEACHSET_SECRET_KEY")
        require_redis()
        require_files()
        if site_lacks_owner():
            self.announce(f"To become the site's owner, open {settings.SITE_URL}{setup_path()}")
        self.serve(options["host"], options["port"], f"--workers={options['processes']}")
