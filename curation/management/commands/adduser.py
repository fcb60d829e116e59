from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from accounts.actions import find_or_add_user, issue_token, set_random_password
from curation.actions.members import add_member
from curation.management import base
from curation.models import Role


class Command(base.Command):
    help = "Give a person a role in a dataset. A new or unconfirmed account gets a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--dataset", required=True)
        parser.add_argument(
            "--role",
            choices=Role.values,
            default="",
            help="default: the one they have, or contributor",
        )
        parser.add_argument("--token", action="store_true", help="print a new API token, last")

    @transaction.atomic
    def handle(self, *, email: str, dataset: str, role: str, token: bool, **options: Any) -> None:
        found = base.dataset_named(dataset)
        user, _ = find_or_add_user(email)
        is_theirs = user.has_usable_password() and user.is_confirmed
        password = None if is_theirs else set_random_password(user)
        membership = add_member(found, email, role)
        self.stdout.write(f"{user.email} is {membership.role} of {found.slug}.")
        if password:
            self.stdout.write(f"Password: {password}")
        if token:
            self.stdout.write(issue_token(user)[1])
