from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from accounts.models import User
from curation.access import datasets_of
from curation.models import Dataset, Invitation


def open_datasets() -> QuerySet[Dataset]:
    return Dataset.objects.filter(is_open=True, is_draft=False).order_by("name", "id")


def find_open_dataset(slug: str) -> Dataset:
    if dataset := open_datasets().filter(slug=slug).first():
        return dataset
    raise Http404("No dataset of this name is open for sign-up. Ask its owner for an invitation.")


def live_invitations() -> QuerySet[Invitation]:
    unused = Invitation.objects.exclude(is_single_use=True, uses__gt=0)
    return unused.filter(expires_at__gt=timezone.now()).order_by("-pk")


def invitations_to(dataset: Dataset) -> QuerySet[Invitation]:
    return live_invitations().filter(dataset=dataset)


def find_invitation(code: str) -> Invitation:
    if invitation := live_invitations().select_related("dataset").filter(code=code).first():
        return invitation
    raise Http404("This invitation has been used, has expired or was revoked. Ask for a new one.")


def has_role(user: User, dataset: Dataset, role: str) -> bool:
    """That one, or a higher."""
    theirs = datasets_of(user).filter(pk=dataset.pk).first()
    return bool(theirs and theirs.allows(role))
