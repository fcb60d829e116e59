from typing import Any

from django.core.exceptions import ValidationError
from django.template.defaultfilters import pluralize

from curation.management import base
from curation.models import Dataset
from dashboard.pay.checking import discrepancies_in
from payments.models import Transfer
from payments.queries import books


class Command(base.Command):
    help = "Verify the books of every dataset. It changes nothing, and the site may be running."

    def handle(self, **options: Any) -> None:
        with books.one_moment():
            problems = list(books.missing_guards())
            for dataset in Dataset.objects.order_by("slug"):
                problems += [f"{dataset.slug}: {each}" for each in discrepancies_in(dataset)]
            transfers = Transfer.objects.count()
        if problems:
            self.stdout.write("\n".join(problems))
            count = len(problems)
            raise ValidationError(
                f"The books have {count:,} discrepanc{pluralize(count, 'y,ies')}."
            )
        self.stdout.write(f"The books balance: {transfers:,} transfer{pluralize(transfers)}.")
