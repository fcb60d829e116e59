"""What people do at the door."""

import re
from base64 import b32decode

from django.test import Client
from django_otp.oath import totp

PASSWORD = "a long pass phrase"


def sign_up(link, email, browser=None):
    return (browser or Client()).post(link, {"email": email, "password": PASSWORD}, follow=True)


def sign_in(email, password=PASSWORD, browser=None):
    browser = browser or Client()
    browser.post("/sign-in/", {"username": email, "password": password})
    return browser


def app_code(secret, steps_later=1):
    return f"{totp(b32decode(secret), drift=steps_later):06}"


def ask_for_reset(email, **options):
    return Client().post("/forgot-password/", {"email": email}, **options)


def link_in(mail):
    return re.search(r"http\S+", mail.body)[0]


def choose_password(link, password="another pass phrase"):
    """Returns the browser, which is signed in if the link worked."""
    browser = Client()
    page = browser.get(link, follow=True).request["PATH_INFO"]
    browser.post(page, {"new_password1": password, "new_password2": password})
    return browser


def is_signed_in(browser):
    return browser.get("/account/").status_code == 200


def role_of(team, email):
    return team.dataset.memberships.filter(user__email=email).values_list("role", flat=True).first()
