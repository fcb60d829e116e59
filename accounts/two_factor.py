"""Two-factor sign-in. django-otp checks the codes, takes each once, and slows down guessing."""

import re
import secrets
from base64 import b32decode, b32encode

from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.timesince import timeuntil
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.actions import readable_secret, require_password
from accounts.models import User

RECOVERY_CODES = 10
SECRET = r"^[A-Z2-7]{32}$"  # 160 bits in base 32
WRONG = "That code is wrong, or has been used."


def is_on(user: User) -> bool:
    return bool(TOTPDevice.objects.filter(user=user).exists())


def recovery_codes_left(user: User) -> int:
    return int(StaticToken.objects.filter(device__user=user).count())


def new_secret() -> str:
    return b32encode(secrets.token_bytes(20)).decode()


def draft_device(user: User, secret: str) -> TOTPDevice:
    if not re.fullmatch(SECRET, secret):
        raise ValidationError("The secret is 32 of the characters A-Z and 2-7.")
    return TOTPDevice(user=user, name="app", key=b32decode(secret).hex())


def turn_on(user: User, *, secret: str, code: str, password: str) -> list[str]:
    """Returns the recovery codes. Every sign-in from before ends."""
    if not user.is_confirmed:  # or a stranger could keep the address's holder out for good
        raise ValidationError("Confirm your address first, under Account.", code="conflict")
    device = draft_device(user, secret)
    require_password(user, password)
    rehashed = make_password(password)  # sessions depend on its salt
    codes = [readable_secret(3) for _ in range(RECOVERY_CODES)]
    with transaction.atomic():
        unchanged = User.objects.filter(pk=user.pk, password=user.password)
        if not unchanged.update(password=rehashed) or is_on(user):
            raise ValidationError("Two-factor sign-in is already on.", code="conflict")
        device.save()
        if not device.verify_token(_tidy(code)):
            raise ValidationError(f"{WRONG} Check the clock of your phone.")
        sheet = StaticDevice.objects.create(user=user, name="recovery codes")
        StaticToken.objects.bulk_create(StaticToken(device=sheet, token=_tidy(c)) for c in codes)
    user.password = rehashed
    return codes


def require_code(user: User, code: str) -> None:
    """From the app, or a recovery code. Outside a transaction, or a wrong one is not counted."""
    code = _tidy(code)
    kind = TOTPDevice if len(code) == 6 else StaticDevice
    with transaction.atomic():
        device = kind.objects.select_for_update().filter(user=user).first()
        if device is None:
            raise ValidationError("Two-factor sign-in is off.", code="conflict")
        is_allowed, why_not = device.verify_is_allowed()
        if device.verify_token(code):
            return
    if is_allowed:
        raise ValidationError(WRONG)
    wait = timeuntil(why_not["locked_until"], depth=1)
    wait = "a moment" if wait.startswith("0") else wait
    raise ValidationError(f"After a wrong code you have to wait. Try again in {wait}.")


def turn_off(user: User, *, code: str, password: str) -> None:
    require_password(user, password)
    require_code(user, code)
    remove(user)


@transaction.atomic
def remove(user: User) -> None:
    for kind in (TOTPDevice, StaticDevice):
        kind.objects.filter(user=user).delete()


def _tidy(code: str) -> str:
    return re.sub(r"[^a-z0-9]", "", code.lower())
