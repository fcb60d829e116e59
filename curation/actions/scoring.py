import json
from collections.abc import Iterable, Mapping
from itertools import batched
from typing import Any

from django.db import connection, transaction

from curation.actions.datasets import lock_dataset
from curation.models import Example, Snapshot

# An example that was revised after the snapshot is not the one that was scored.
_STORE_SCORE = """
    UPDATE curation_example SET score = %s, suggestion = %s, doubts = %s
    WHERE id = %s AND split = 'train'
      AND (SELECT number FROM curation_change WHERE id = change_id) <= %s
"""


def store_scores(snapshot: Snapshot, scores: Iterable[Mapping[str, Any]]) -> None:
    """Replace the model's view of the training examples, a batch at a time so that work goes on."""
    stale = set(
        Example.objects.filter(dataset=snapshot.dataset, score__isnull=False).values_list(
            "pk", flat=True
        )
    )
    for batch in batched(scores, 1_000):
        rows = [
            (row["score"], row["suggestion"], json.dumps(row["doubts"]), row["id"], snapshot.number)
            for row in batch
        ]
        stale.difference_update(row["id"] for row in batch)
        with transaction.atomic(), connection.cursor() as cursor:
            lock_dataset(snapshot.dataset)
            cursor.executemany(_STORE_SCORE, rows)
    for ids in batched(stale, 5_000):
        Example.objects.filter(pk__in=ids).update(score=None, suggestion="", doubts=None)
