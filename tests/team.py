"""The cast that the tests share: a paid dataset, its people, and their everyday moves."""

import json
import random
from datetime import timedelta

from django.db.models import Count, Sum
from django.test import Client
from django.utils import timezone

from accounts.actions import find_or_add_user, issue_token
from curation.actions.datasets import create_dataset
from curation.actions.members import add_member
from curation.formats.records import ReadOptions
from curation.queries.examples import examples_of
from curation.queries.exporting import export_rows
from dashboard.curating import act_on, import_path
from jobs import lease
from jobs.models import Job
from labeling.actions.answering import submit
from labeling.actions.claiming import claim
from labeling.actions.reviewing import review
from labeling.actions.settling import settle_due
from labeling.queries.quality import standing_of
from payments.actions import set_terms
from payments.models import Account, Reservation, Transfer
from payments.money import format_amount
from payments.queries import earnings_of, spent_by, terms_of
from teachset.sample.roman import to_roman


def roman_rows(train, held_out=0, seed=0):
    numbers = random.Random(seed).sample(range(1, 4000), train + 2 * held_out)
    splits = ["train"] * train + ["validation", "test"] * held_out
    return [
        {"input": str(number), "output": to_roman(number), "split": split}
        for number, split in zip(numbers, splits, strict=True)
    ]


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def work_off():
    """Do the queued jobs here, as a worker would."""
    for job in Job.objects.filter(state="queued").order_by("pk"):
        lease.perform(lease.claim(job.pk))


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


class Api:
    def __init__(self, user):
        self.client = Client(headers={"Authorization": f"Bearer {issue_token(user)[1]}"})

    def __call__(self, method, path, body=None, expect=200):
        address = path if "/api/v1/" in path else f"/api/v1/{path}"
        data = body if isinstance(body, str) else json.dumps(body or {})
        response = self.client.generic(method, address, data, content_type="application/json")
        assert response.status_code == expect, response.content
        return response.json() if response.content else None


class Team:
    def __init__(self, folder, slug="roman"):
        self.folder = folder
        self.dataset = create_dataset(None, name=slug)
        self.owner, self.reviewer = self.add("owner", "owner"), self.add("reviewer", "reviewer")
        self.contributor, self.colleague = self.add("contributor"), self.add("colleague")
        self.stranger, _ = find_or_add_user("stranger@example.com")
        set_terms(self.dataset, rate="0.30", review_rate="0.05")

    def add(self, name, role="contributor"):
        return add_member(self.dataset, f"{name}@example.com", role).user

    def load(self, *rows, options=None, **choices):
        """Import rows, each an input, a tuple of input, output and split, or a dict."""
        rows = [(row,) if isinstance(row, str) else row for row in rows]
        names = ("input", "output", "split")
        rows = [r if isinstance(r, dict) else dict(zip(names, r, strict=False)) for r in rows]
        path = write_jsonl(self.folder / "rows.jsonl", rows)
        upload = import_path(self.dataset, path, ReadOptions(**options or {}), **choices)
        self.dataset.refresh_from_db()
        return upload

    def example(self, text):
        return examples_of(self.dataset).get(input=text)

    def rows(self, **options):
        self.dataset.refresh_from_db()
        return list(export_rows(self.dataset, self.dataset.head, **options))

    def pairs(self):
        return {row.input: row.output for row in self.rows()}

    def next_task(self, user=None):
        return claim(self.dataset, user or self.contributor, "contributor")

    def next_review(self, user=None):
        return claim(self.dataset, user or self.reviewer, "reviewer")

    def answer(self, output, user=None):
        return submit(self.next_task(user), output)

    def decide(self, decision="approve", user=None, **details):
        return review(self.next_review(user), decision, **details)

    def settle(self, **later):
        """Do what falls due by then."""
        while settle_due(timezone.now() + timedelta(**later)):
            pass

    def vouch(self, use, *inputs):
        return act_on(self.dataset, [self.example(text).pk for text in inputs], use, self.owner)

    def standing(self, user, role="contributor"):
        return standing_of(self.dataset, user, role)

    def earnings(self, user):
        earnings = earnings_of(user)
        return format_amount(earnings.earned), format_amount(earnings.pending)

    def check_counts(self):
        self.dataset.refresh_from_db()
        rows = examples_of(self.dataset).values_list("split", "status").annotate(count=Count("*"))
        kept = {
            (split, status): count
            for split, by_status in self.dataset.counts.items()
            for status, count in by_status.items()
            if count and status != "withdrawn"
        }
        assert kept == {(split, status): count for split, status, count in rows}

    def check_books(self):
        def total(rows, column="amount"):
            return rows.aggregate(sum=Sum(column, default=0))["sum"]

        accounts = Account.objects.filter(dataset=self.dataset)
        assert total(accounts, "balance") == 0
        for account in accounts:
            received = total(Transfer.objects.filter(target=account))
            assert account.balance == received - total(Transfer.objects.filter(source=account))
        terms, reserved = terms_of(self.dataset), Reservation.objects.filter(dataset=self.dataset)
        assert terms.committed == spent_by(self.dataset) + total(reserved)
        assert terms.affords(0)
