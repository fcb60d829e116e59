"""The audit log is written by the action that makes the change, in its transaction."""

from accounts.models import User
from curation.models import Dataset, Entry, Membership


def record(
    dataset: Dataset, author: User | None, topic: str, text: str, subject_id: int | None = None
) -> None:
    Entry.objects.create(
        dataset=dataset, author=author, topic=topic, text=text, subject_id=subject_id
    )


def record_role(member: Membership, author: User | None, text: str) -> None:
    record(member.dataset, author, Entry.Topic.ROLE, text, member.user_id)
