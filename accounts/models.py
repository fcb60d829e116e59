from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone
from django.utils.crypto import get_random_string

CLOSED_DOMAIN = "closed.invalid"  # of the address that a closed account is left with
READABLE = "abcdefghjkmnpqrstuvwxyz23456789"  # no two look alike


def new_pseudonym() -> str:
    return "person-" + get_random_string(10, READABLE)


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> User:
        return self.get(email=(username or "").strip().lower())


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)  # in lower case
    pseudonym = models.CharField(max_length=20, unique=True, default=new_pseudonym)
    is_site_owner = models.BooleanField(default=False)  # owns every dataset
    is_simulated = models.BooleanField(default=False)
    # False after a sign-up, where anyone can type any address, until a link in a mail is used.
    is_confirmed = models.BooleanField(default=True)
    is_active = models.BooleanField(default=True)  # False once it is closed
    # Who they are at the OpenID Connect provider: a hash of its name and their id there.
    openid = models.CharField(max_length=64, unique=True, null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "email"

    def __str__(self) -> str:
        return self.labelled(self.email)

    def labelled(self, name: str) -> str:
        return f"{name} (simulated)" if self.is_simulated else name


class Attempt(models.Model):
    """At something that a stranger may do only so often."""

    key = models.CharField(max_length=64, db_index=True)
    made_at = models.DateTimeField(default=timezone.now, db_index=True)
