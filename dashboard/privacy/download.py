"""Columns are listed by name, so that nothing new gets in unseen: it might give gold away."""

import json
from collections.abc import Iterator
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from knox.models import AuthToken

from accounts.models import User
from curation.models import Change, Entry
from labeling.models import Assignment, Review, Standing, Submission
from payments.models import PayoutDetails, Transfer
from payments.money import format_amount
from payments.queries.earnings import lines_of

AMOUNTS = ("amount", "price")


def download_for(user: User) -> StreamingHttpResponse:
    headers = {
        "Content-Disposition": 'attachment; filename="teachset-data.jsonl"',
        "Cache-Control": "no-store",
    }
    return StreamingHttpResponse(_lines(user), content_type="application/jsonl", headers=headers)


def _lines(user: User) -> Iterator[str]:
    for record, (rows, columns) in _tables(user).items():
        names = [column.removesuffix("__slug").split("__")[-1] for column in columns.split()]
        for values in rows.order_by("pk").values_list(*columns.split()).iterator():
            row = dict(zip(names, values, strict=True))
            row |= {name: format_amount(row[name]) for name in AMOUNTS if name in row}
            yield json.dumps({"record": record, **row}, cls=DjangoJSONEncoder) + "\n"


def _tables(user: User) -> dict[str, tuple[QuerySet[Any], str]]:
    return {
        "account": (
            User.objects.filter(pk=user.pk),
            "email pseudonym is_confirmed created_at last_login",
        ),
        "token": (AuthToken.objects.filter(user=user), "token_key created"),
        "membership": (user.memberships.all(), "dataset__slug role"),
        "standing": (Standing.objects.filter(user=user), "dataset__slug role paused_at"),
        "assignment": (
            Assignment.objects.filter(user=user),
            "id dataset__slug role state price claimed_at seconds complaint",
        ),
        "submission": (
            Submission.objects.filter(author=user),
            "assignment dataset__slug input output submitted_at status reason appeal",
        ),
        "review": (
            Review.objects.filter(assignment__user=user),
            "assignment decision reason edit created_at",
        ),
        "change": (
            Change.objects.filter(author=user, approver=None, number__isnull=False),
            "dataset__slug number reason created_at",
        ),
        "transfer": (
            Transfer.objects.filter(user=user),
            "dataset__slug kind amount memo reference created_at",
        ),
        "payout": (
            lines_of(user),
            "payout__dataset__slug amount state address payout__created_at",
        ),
        "payout details": (
            PayoutDetails.objects.filter(user=user),
            "method address is_current created_at",
        ),
        "log entry": (Entry.objects.filter(subject=user), "dataset__slug text created_at"),
    }
