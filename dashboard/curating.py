"""Changes to examples, joined in one transaction with what they mean for open tasks."""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from curation.actions import editing, importing, undoing, uploading
from curation.formats.records import ReadOptions
from curation.models import Change, Dataset, Example, Import
from curation.queries.examples import examples_of, examples_of_change
from curation.queries.imports import import_key
from jobs.foreground import in_turn, run_here
from jobs.lease import Lease
from labeling.actions.opening import call_off_relabels, follow_change, send_to_relabel
from labeling.actions.policy import stop_vouching, vouch_for
from labeling.models import Exemplar
from labeling.queries.quality import owns
from payments.actions import lock_terms
from trainer.steering.ranking import bring_held_out_forward

MOST_SELECTED = 10_000
ACTIONS = {
    "relabel": "sent to relabel",
    "confirm": "marked as correct",
    "tag": "tagged",
    "untag": "untagged",
    "remove": "removed",
    "restore": "restored",
    "gold": "made gold",
    "worked": "shown beside every task",
    "plain": "no longer gold or shown",
}


def _with_tasks[**P](action: Callable[P, Change | None]) -> Callable[P, int]:
    """The action, followed by its tasks. Returns the number of examples that it changed."""

    @wraps(action)
    @transaction.atomic
    def joined(*arguments: P.args, **options: P.kwargs) -> int:
        change = action(*arguments, **options)
        if change is None:
            return 0
        follow_change(change)
        return examples_of_change(change).count()

    return joined


edit = _with_tasks(editing.edit)
go_back = _with_tasks(editing.go_back)
decide_conflict = _with_tasks(editing.decide_conflict)
undo_import = _with_tasks(undoing.undo_import)


@transaction.atomic
def confirm(dataset: Dataset, examples: QuerySet[Example]) -> int:
    lock_terms(dataset)
    call_off_relabels(examples)
    return editing.confirm(examples)


def act_on(
    dataset: Dataset, ids: list[int], action: str, editor: User, *, tag: str = "", reason: str = ""
) -> int:
    """Do one of ACTIONS to a selection. Returns the number of examples that it applied to."""
    if not 0 < len(ids) <= MOST_SELECTED:
        raise ValidationError(f"Select from 1 to {MOST_SELECTED:,} examples first.")
    examples = examples_of(dataset, ids)
    match action:
        case "relabel":
            return send_to_relabel(dataset, examples)
        case "confirm":
            return confirm(dataset, examples)
        case "tag":
            return editing.tag(dataset, examples, tag)
        case "untag":
            return editing.untag(examples, tag)
        case "remove":
            return _with_tasks(editing.remove)(dataset, examples, editor, reason)
        case "restore":
            return _with_tasks(editing.restore)(dataset, examples, editor, reason)
        case "gold" | "worked" | "plain" if not owns(editor, dataset):
            raise PermissionDenied("Only owners choose gold and worked examples.")
        case "gold" | "worked":
            return vouch_for(dataset, examples, Exemplar.Use(action))
        case "plain":
            return stop_vouching(examples)
    raise ValidationError(f"The action is one of: {', '.join(ACTIONS)}.")


def import_upload(lease: Lease, path: Path | None = None) -> None:
    importing.run(lease, on_shown=follow_change, path=path)
    bring_held_out_forward(Import.objects.get(job=lease.job).dataset)


def import_path(
    dataset: Dataset,
    path: Path,
    options: ReadOptions | None = None,
    *,
    author: User | None = None,
    **choices: Any,
) -> Import:
    """Import a local file or folder in this process. `choices` are those of `uploading.start`."""
    upload = Import(dataset=dataset, author=author, name=path.absolute().name)
    start = partial(uploading.start, upload, options or ReadOptions(), queues=(), **choices)
    job = in_turn(import_key(dataset), start)
    run_here(job, partial(import_upload, path=path))
    upload.refresh_from_db()
    return upload
