import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any

from django.core.exceptions import ValidationError

from curation.management.base import Command as BaseCommand
from jobs.foreground import progress_bar
from teachset.backup import summary
from teachset.backup.saving import save_site


class Command(BaseCommand):
    help = "Write the database and the files to one ZIP file. The site may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="a new file, or - for stdout")

    def handle(self, *, file: str, **options: Any) -> None:
        if file == "-" and sys.stdout.isatty():
            raise ValidationError("Send stdout to a file. With Docker, also pass -T.")
        opened = nullcontext(sys.stdout.buffer) if file == "-" else _once_whole(Path(file))
        with opened as target, progress_bar() as show:
            manifest = save_site(target, show)
        print(f"Backed up {summary(manifest)}", file=sys.stderr)


@contextmanager
def _once_whole(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that has its name only when it is on the disk."""
    if path.exists():
        raise ValidationError(f"{path} exists already. Choose another name.")
    if not path.parent.is_dir():
        raise ValidationError(f"There is no folder {path.parent}.")
    draft = NamedTemporaryFile(prefix=f".{path.name}.", dir=path.parent, delete=False)  # noqa: SIM115
    try:
        with draft:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).rename(path)
    finally:
        Path(draft.name).unlink(missing_ok=True)
