"""Trigram indexes over inputs and outputs.

On SQLite, a later migration that rebuilds curation_example drops these triggers, and has to make
them again.
"""

from typing import Any

from django.db import migrations

# Padded, so that every character begins a trigram and the shortest search can use the index too.
TEXTS = "{0}.id, {0}.input || char(1, 1), {0}.output || char(1, 1)"
INDEX = f"INSERT INTO curation_search(rowid, input, output) VALUES ({TEXTS.format('new')});"
FORGET = f"""INSERT INTO curation_search(curation_search, rowid, input, output)
    VALUES ('delete', {TEXTS.format("old")});"""

STATEMENTS = {
    "sqlite": [
        """CREATE VIRTUAL TABLE curation_search USING fts5(
            input, output, content='', tokenize=trigram, columnsize=0
        )""",
        "CREATE VIRTUAL TABLE curation_trigrams USING fts5vocab(curation_search, instance)",
        # Merging the index's segments less eagerly speeds up a large import.
        """INSERT INTO curation_search(curation_search, rank)
            VALUES ('automerge', 16), ('crisismerge', 64)""",
        f"CREATE TRIGGER search_insert AFTER INSERT ON curation_example BEGIN {INDEX} END",
        f"CREATE TRIGGER search_delete AFTER DELETE ON curation_example BEGIN {FORGET} END",
        f"""CREATE TRIGGER search_update AFTER UPDATE OF input, output ON curation_example
            BEGIN {FORGET} {INDEX} END""",
    ],
    "postgresql": [
        "CREATE EXTENSION IF NOT EXISTS pg_trgm",
        """CREATE INDEX example_search ON curation_example
            USING gin (UPPER(input) gin_trgm_ops, UPPER(output) gin_trgm_ops)""",
    ],
}


def create(apps: Any, schema_editor: Any) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("curation", "0001_initial")]
    operations = [migrations.RunPython(create)]
