"""How an approved answer enters the dataset."""

from django.db import transaction

from accounts.models import User
from curation.actions.changes import changing, revise
from curation.actions.datasets import lock_dataset
from curation.models import Change, Conflict, Dataset, Example, Status
from curation.models.examples import pack_alternatives
from curation.queries.examples import with_key
from curation.splits import split_for
from curation.text import same


@transaction.atomic
def accept(
    dataset: Dataset,
    input: str,
    output: str,
    *,
    author: User,
    approver: User | None,
    reason: str,
    correcting: int | None = None,
) -> tuple[Example, Change | None]:
    """Add the pair. Only the revision made by the change `correcting` may be overwritten."""
    lock_dataset(dataset)
    key = dataset.key_of(input)
    this = Example.objects.filter(key=key)
    example = with_key.first(key)
    is_hidden = example is not None and example.change.number is None
    may_replace = example is not None and example.change_id == correcting
    known = example.outputs[: 1 if may_replace else None] if example and not is_hidden else []

    if example and any(same(output, text) for text in known):
        this.update(is_confirmed=True)
        return example, None

    with changing(dataset, author, reason, approver) as change:
        content = {"output": output, "author": author}
        if example is None:
            this.create(
                dataset=dataset,
                change=change,
                key=key,
                input=input,
                split=split_for(key),
                status=Status.ACCEPTED,
                **content,
            )
        elif is_hidden:
            _take_from_import(example, change, output)
        elif example.output is None or may_replace:
            status = example.status_once_answered
            others = [text for text in example.other_outputs if not same(text, output)]
            revise(change, this, status=status, alternatives=pack_alternatives(others), **content)
        else:
            Conflict.objects.create(dataset=dataset, example=example, change=change, **content)
    return with_key(key)[0], change


def _take_from_import(example: Example, change: Change, output: str) -> None:
    """A running import has this input too. It may yet fail, so the paid answer comes first."""
    if example.output is not None and not same(example.output, output):
        content = {name: getattr(example, name) for name in Conflict.FIELDS}
        Conflict.objects.create(
            dataset=change.dataset, example=example, change=example.change, **content
        )
    Example.objects.filter(pk=example.pk).update(
        change=change, output=output, alternatives="", author=change.author, status=Status.ACCEPTED
    )
