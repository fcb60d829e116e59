"""The mail about an account. Links begin with the site's setting, never with a request's host."""

from django.conf import settings
from django.urls import reverse
from django.utils.http import urlencode

from accounts.links import confirmation_path, set_password_path, sign_up_token
from accounts.models import User
from jobs.mail import send_later


def send_password_link(user: User) -> None:
    send_later(
        user.email,
        "Choose a password for Teachset",
        f"{_choose_a_password(user)}\nIf you did not ask for this, you need do nothing.\n",
    )


def send_sign_up_link(email: str, page: str, *, has_account: bool) -> None:
    step = (
        "This address already has an account. To join, sign in or reset its password:\n\n"
        f"{settings.SITE_URL}{reverse('sign-in')}?{urlencode({'next': page})}"
        if has_account
        else "To choose a password and start, open this link within a day:\n\n"
        f"{settings.SITE_URL}{page}?token={sign_up_token(email)}"
    )
    body = f"{step}\n\nIf you did not ask for this, you need do nothing.\n"
    send_later(email, "Joining a dataset on Teachset", body)


def send_confirmation_link(user: User) -> None:
    send_later(
        user.email,
        "Confirm your address for Teachset",
        "To confirm that this address is yours, open this link within a week:\n\n"
        f"{settings.SITE_URL}{confirmation_path(user)}\n\n"
        "If you did not sign up, someone else used your address. You can take it back:\n\n"
        f"{settings.SITE_URL}{reverse('forgot-password')}\n",
    )


def send_welcome(user: User, news: str) -> None:
    way_in = (
        f"Sign in at {settings.SITE_URL}{reverse('home')}\n"
        if user.has_usable_password()
        else _choose_a_password(user)
    )
    send_later(user.email, news, f"{news}.\n\n{way_in}")


def _choose_a_password(user: User) -> str:
    life = "an hour" if user.has_usable_password() else "a week"
    return (
        f"To choose a password for {user.email}, open this link within {life}:\n\n"
        f"{settings.SITE_URL}{set_password_path(user)}\n"
    )
