"""A dataset with a long past: one real answer and its review, copied in SQL. Needs Django."""

from datetime import date

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Model, Sum

from accounts.models import User
from curation.actions.members import add_member
from curation.models import Dataset
from labeling.actions.answering import submit
from labeling.actions.claiming import claim
from labeling.actions.reviewing import review
from payments.actions.posting import accounts_for
from payments.actions.reserving import lock_terms
from payments.models import Account, PayoutDetails, Transfer

FIRST = 10_000_000  # the id of the first copied row in each table
MONTHS = 12


@transaction.atomic
def add_history(dataset: Dataset, transfers: int, people: int) -> list[User]:
    """Half answers and half reviews. The first person does a tenth; the rest share evenly."""
    author = add_member(dataset, "first@example.com").user
    reviewer = add_member(dataset, "second@example.com", "reviewer").user
    answer = submit(claim(dataset, author, "contributor"), "answer", seconds=1)
    verdict = review(claim(dataset, reviewer, "reviewer"), "approve")
    answer.refresh_from_db()
    users = User.objects.bulk_create(
        User(pk=FIRST + n, email=f"person-{n}@example.com") for n in range(people)
    )
    PayoutDetails.objects.bulk_create(
        PayoutDetails(user=user, method="paypal", address=user.email) for user in users
    )
    Account.objects.bulk_create(
        Account(pk=user.pk, dataset=dataset, kind="owed", user=user) for user in users
    )

    count = transfers // 2
    user = f"CASE WHEN n % 10 = 0 THEN {FIRST} ELSE {FIRST + 1} + n % {people - 1} END"
    months = " ".join(f"WHEN {m} THEN '{date(2025, m + 1, 1)}'" for m in range(MONTHS))
    month = f"date(CASE n * {MONTHS} / {count} {months} END)"
    for offset, work in enumerate((answer.assignment, verdict.assignment)):
        pk = f"{FIRST + offset} + 2 * n"
        reviewed = {"submission_id": f"{FIRST} + 2 * n"} if offset else {}
        _copy(work.task, count, id=pk, **reviewed)
        _copy(work, count, id=pk, task_id=pk, user_id=user, seconds="60 + n % 180")
        if offset:
            _copy(verdict, count, id=pk, assignment_id=pk, **reviewed)
        else:
            _copy(answer, count, id=pk, task_id=pk, assignment_id=pk, author_id=user)
        payment = Transfer.objects.get(reference=work.reference)
        names = {"key": f"'copy:' || ({pk})", "reference": f"'assignment:' || ({pk})"}
        _copy(payment, count, id=pk, target_id=user, user_id=user, month=month, **names)
    _balance(dataset)
    return users


def _copy(row: Model, count: int, **changed: str) -> None:
    """So many copies, in which each changed column is an SQL expression of the copy's number n."""
    table, quote = row._meta.db_table, connection.ops.quote_name
    columns = [field.column for field in row._meta.concrete_fields]
    values = [changed.get(column, quote(column)) for column in columns]
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH RECURSIVE numbers(n) AS "
            f"(SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count - 1}) "
            f"INSERT INTO {table} ({', '.join(map(quote, columns))}) "
            f"SELECT {', '.join(values)} FROM numbers, {table} WHERE id = {row.pk}"
        )


def _balance(dataset: Dataset) -> None:
    terms = lock_terms(dataset)
    earned = dict(Transfer.objects.values_list("user").annotate(Sum("amount")))
    for user_id, account in accounts_for(terms, "owed", list(earned)).items():
        Account.objects.filter(pk=account.pk).update(balance=earned[user_id])
    terms.committed = sum(earned.values())
    terms.save()
    Account.objects.filter(kind="spending").update(balance=-terms.committed)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
            cursor.execute(statement)
