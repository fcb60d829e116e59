"""The database itself refuses to change or delete a transfer.

On SQLite, a later migration that rebuilds payments_transfer drops these triggers, and has to make
them again.
"""

from typing import Any

from django.db import migrations

REFUSAL = "'The ledger is append-only'"

STATEMENTS = {
    "sqlite": [
        f"""CREATE TRIGGER transfer_no_{verb} BEFORE {verb} ON payments_transfer
            BEGIN SELECT RAISE(ABORT, {REFUSAL}); END"""
        for verb in ("update", "delete")
    ],
    "postgresql": [
        f"""CREATE FUNCTION refuse_ledger_change() RETURNS trigger LANGUAGE plpgsql AS
            $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = {REFUSAL}; END $$""",
        """CREATE TRIGGER transfer_append_only BEFORE UPDATE OR DELETE OR TRUNCATE
            ON payments_transfer EXECUTE FUNCTION refuse_ledger_change()""",
    ],
}


def create(apps: Any, schema_editor: Any) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("payments", "0001_initial")]
    operations = [migrations.RunPython(create)]
