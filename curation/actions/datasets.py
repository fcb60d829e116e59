from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.text import slugify

from accounts.models import User
from curation.access import may_create_datasets
from curation.actions.recording import record, record_role
from curation.kinds import Kind
from curation.models import Dataset, Entry, Role
from curation.queries.imports import is_importing
from curation.validation import save_checked
from fastorm.reads import prepared


def lock_dataset(dataset: Dataset) -> Dataset:
    """Changes to one dataset take turns, which gives its history a single order."""
    [locked] = _locked(dataset.pk)
    return locked


@prepared
def _locked(dataset_id: int) -> QuerySet[Dataset]:
    return Dataset.objects.select_for_update(no_key=True).filter(pk=dataset_id)


@transaction.atomic
def create_dataset(
    owner: User | None,
    *,
    name: str,
    slug: str = "",
    kind: str = Kind.PAIRS,
    guidelines: str = "",
    licence: str = "",
    is_draft: bool = False,
) -> Dataset:
    if owner and not may_create_datasets(owner):
        raise PermissionDenied("Only owners can create datasets.")
    slug = slug or slugify(name)[:60]
    if not slug:
        raise ValidationError({"slug": "Give a short name in letters a-z and digits."})
    drafts = Dataset.objects.select_for_update(no_key=True).filter(is_draft=True)
    draft = drafts.filter(slug=slug).first()  # left by a failed import or a dry run
    if draft and is_importing(draft) and (owner or draft.kind != kind):
        raise ValidationError(f"An import is creating a dataset “{slug}”.", code="conflict")
    dataset = draft or Dataset()
    details = {"name": name, "kind": kind, "guidelines": guidelines, "licence": licence}
    try:
        save_checked(dataset, slug=slug, is_draft=is_draft, **details)
    except IntegrityError:
        raise ValidationError(f"There is already a dataset “{slug}”.", code="conflict") from None
    if owner:
        member, _ = dataset.memberships.update_or_create(user=owner, defaults={"role": Role.OWNER})
        record_role(member, owner, "Made the dataset, and became owner")
        dataset.role = Role.OWNER
    return dataset


@transaction.atomic
def describe_dataset(
    dataset: Dataset, author: User | None = None, /, **details: str | bool
) -> None:
    was_open = dataset.is_open
    save_checked(dataset, **details)
    if dataset.is_open != was_open:
        record(dataset, author, Entry.Topic.ROLE, f"Sign-up {'closed' if was_open else 'opened'}")
