"""Taking a person's name off their account. Everything else refers to it by its number."""

from axes.utils import reset
from django.core.exceptions import ValidationError
from django.db import transaction
from knox.models import AuthToken

from accounts import two_factor
from accounts.models import CLOSED_DOMAIN, User
from jobs.mail import forget_mail


@transaction.atomic
def erase(user: User) -> None:
    if user.is_site_owner:
        raise ValidationError("The account that owns the site cannot be closed.", code="conflict")
    AuthToken.objects.filter(user=user).delete()
    two_factor.remove(user)
    reset(username=user.email)
    forget_mail(user.email)
    user.email = f"{user.pseudonym}@{CLOSED_DOMAIN}"
    user.openid = user.last_login = None
    user.is_active = False
    user.set_unusable_password()
    user.save()
