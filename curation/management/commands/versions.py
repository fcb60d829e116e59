from argparse import ArgumentParser
from typing import Any

from curation.actions.snapshots import name_version, seal
from curation.management import base
from curation.queries.versions import differences, number_of, versions_of


class Command(base.DatasetCommand):
    help = "List a dataset's versions, name one, or compare two."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--name", help="give the dataset as it is now this version name")
        action.add_argument(
            "--compare",
            nargs=2,
            metavar=("OLD", "NEW"),
            help="print the differences as JSON Lines; either may be `now`",
        )

    def handle(self, *, name: str | None, compare: list[str] | None, **options: Any) -> None:
        dataset = base.dataset_named(options["dataset"])
        if compare:
            since, until = (number_of(dataset, version) for version in compare)
            for difference in differences(dataset, since, until):
                self.print_json(difference)
            return
        if name is not None:
            name_version(dataset, name, seal_later=False)
        for version in versions_of(dataset):
            seal(version)
            fields = (version, f"{version.created_at:%Y-%m-%d}", version.accepted, version.digest)
            self.stdout.write("\t".join(map(str, fields)))
