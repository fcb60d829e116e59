from collections.abc import Collection, Iterator
from functools import cache

from django.db.models import QuerySet

from accounts.models import User
from curation.formats.records import ExportRow
from curation.models import Dataset, Example, Status
from curation.queries.states import states_at

CONTRIBUTORS = {"pseudonym": "Under pseudonyms", "email": "By e-mail address", "none": "Left out"}


def export_rows(
    dataset: Dataset,
    number: int,
    *,
    among: QuerySet[Example] | None = None,
    statuses: Collection[str] = (Status.ACCEPTED.value,),
    contributors: str = "pseudonym",
) -> Iterator[ExportRow]:
    @cache
    def contributor(user_id: int | None) -> str:
        if user_id is None or contributors == "none":
            return ""
        user = User.objects.get(pk=user_id)
        return user.labelled(user.email if contributors == "email" else user.pseudonym)

    for state in states_at(dataset, number, among):
        _, input, split, output, alternatives, metadata, status, author_id, _ = state
        if status in statuses:
            yield ExportRow(input, output, alternatives, split, metadata, contributor(author_id))
