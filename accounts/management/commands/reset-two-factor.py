from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand
from django.http import Http404

from accounts import two_factor
from accounts.models import User


class Command(BaseCommand):
    help = "Turn off two-factor sign-in for someone who lost their phone and recovery codes."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, *, email: str, **options: Any) -> None:
        try:
            user = User.objects.get_by_natural_key(email)
        except User.DoesNotExist:
            raise Http404(f"There is no account {email}.") from None
        two_factor.remove(user)
        self.stdout.write(f"{user.email} can sign in without a code.")
