from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from teachset.home import locked
lazy from payments.models import Account  # once Django is set up


def prepare_database(*, may_migrate: bool) -> None:
    _bring_up_to_date(may_migrate)
    books = Account.objects.filter(user=None).exclude(currency=settings.CURRENCY)
    if currency := books.values_list("currency", flat=True).first():
        raise ValidationError(f"The books are in {currency}. Set TEACHSET_CURRENCY={currency}.")


def _bring_up_to_date(may_migrate: bool) -> None:
    """The embedded database looks after itself. A shared one is migrated only on purpose."""
    with locked(settings.HOME / "migration.lock"):
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if not (settings.IS_EMBEDDED or may_migrate):
            raise ValidationError("The database is not up to date. Run `teachset migrate`.")
        call_command("migrate", verbosity=0, skip_checks=True)
