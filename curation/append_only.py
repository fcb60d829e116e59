"""For migrations. On SQLite, one that rebuilds the table must add these triggers again."""

from typing import Any

from django.db.migrations import RunPython


def append_only(table: str, name: str) -> RunPython:
    """The database itself refuses to change or delete a row."""
    refusal, model = f"'{name} is append-only'", table.partition("_")[2]
    statements = {
        "sqlite": [
            f"""CREATE TRIGGER {model}_no_{verb} BEFORE {verb} ON {table}
                BEGIN SELECT RAISE(ABORT, {refusal}); END"""
            for verb in ("update", "delete")
        ],
        "postgresql": [
            f"""CREATE FUNCTION {table}_refuse() RETURNS trigger LANGUAGE plpgsql AS
                $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = {refusal}; END $$""",
            f"""CREATE TRIGGER {model}_append_only BEFORE UPDATE OR DELETE OR TRUNCATE
                ON {table} EXECUTE FUNCTION {table}_refuse()""",
        ],
    }

    def create(apps: Any, schema_editor: Any) -> None:
        for statement in statements[schema_editor.connection.vendor]:
            schema_editor.execute(statement)

    return RunPython(create)
