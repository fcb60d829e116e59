from typing import Any

from django.core.management.commands import migrate

from teachset.operations.files import prepare_files


class Command(migrate.Command):
    help = "Bring the database and the storage up to date."

    def handle(self, *arguments: Any, **options: Any) -> None:
        super().handle(*arguments, **options)
        if not (options["plan"] or options["check_unapplied"] or options["app_label"]):
            prepare_files()
