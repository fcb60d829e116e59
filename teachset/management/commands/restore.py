import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from curation.management.base import Command as BaseCommand
from jobs.foreground import progress_bar
from teachset.backup import summary
from teachset.backup.restoring import restore_site


class Command(BaseCommand):
    help = "Fill an empty site from a backup, of SQLite or of PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="what `backup` wrote, or - for stdin")

    def handle(self, *, file: str, **options: Any) -> None:
        with TemporaryFile() if file == "-" else Path(file).open("rb") as source:
            if file == "-":  # a ZIP file is read from its end
                shutil.copyfileobj(sys.stdin.buffer, source)
            with progress_bar() as show:
                manifest = restore_site(source, show)
        print(f"Restored {summary(manifest)}")
