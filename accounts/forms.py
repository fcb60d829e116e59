from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from accounts.actions import hand_over, require_password, still_theirs
from accounts.http import client_address
from accounts.models import User
from accounts.throttle import count_attempt

MOST_SIGN_INS = 1000  # an hour, from one address to all accounts


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Show an action's refusal on the form, where what was typed is kept."""
    try:
        yield
    except ValidationError as refusal:
        form.add_error(None, refusal)


def address_field(**attributes: Any) -> forms.EmailField:
    widget = forms.EmailInput({"autocomplete": "username", **attributes})
    return forms.EmailField(label="E-mail address", max_length=254, widget=widget)


def password_field() -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "current-password"})
    return forms.CharField(label="Your password", strip=False, widget=widget)


def new_password_field(
    label: str, hint: str = "At least 8 characters.", **options: Any
) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, help_text=hint, strip=False, widget=widget, **options)


class SignInForm(auth.AuthenticationForm):
    username = address_field(autofocus=True)
    error_messages = {
        **auth.AuthenticationForm.error_messages,
        "invalid_login": "That address and password do not match.",
    }

    def clean_username(self) -> str:
        """Or each spelling of an address would get its own guesses."""
        return str(self.cleaned_data["username"]).lower()

    def clean(self) -> dict[str, Any]:
        assert self.request
        refusal = "There have been too many attempts to sign in from your network."
        key = f"sign-in {client_address(self.request)}"
        count_attempt(key, most_an_hour=MOST_SIGN_INS, refusal=refusal)
        return super().clean()

    def get_invalid_login_error(self) -> ValidationError:
        if getattr(self.request, "axes_locked_out", False):
            return ValidationError(
                "Too many wrong passwords. Wait 15 minutes, or reset your password."
            )
        return super().get_invalid_login_error()


class CodeForm(forms.Form):
    code = forms.CharField(
        help_text="Six digits from your authenticator app, or a recovery code.",
        widget=forms.TextInput({"autocomplete": "one-time-code", "autofocus": True}),
    )


class TurnOffForm(CodeForm):
    password = password_field()


class TurnOnForm(forms.Form):
    code = forms.CharField(
        label="The code that the app shows",
        widget=forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric"}),
    )
    password = password_field()


class SignUpForm(forms.Form):
    email = address_field()
    password = new_password_field("Choose a password", validators=[validate_password])


class SetupForm(SignUpForm):
    code = forms.CharField(
        label="Setup code", help_text="It is in the link that the server printed when it started."
    )
    field_order = ["code"]


class AddressForm(forms.Form):
    email = address_field(autofocus=True)


class ChangePasswordForm(auth.PasswordChangeForm):
    new_password1 = new_password_field("New password")
    new_password2 = new_password_field("The same again", hint="")
    user: User

    def clean_old_password(self) -> str:
        password: str = self.cleaned_data["old_password"]
        require_password(self.user, password)
        return password

    def save(self, commit: bool = True) -> User:
        hashed = make_password(self.cleaned_data["new_password1"])  # slow: before the lock
        with still_theirs(self.user):
            self.user.password = hashed
            self.user.save(update_fields=["password"])
        return self.user


class SetPasswordForm(auth.SetPasswordForm):  # type: ignore[type-arg]
    new_password1 = new_password_field("New password")
    new_password2 = new_password_field("The same again", hint="")
    user: User

    def save(self, commit: bool = True) -> User:
        hand_over(self.user, self.cleaned_data["new_password1"])
        return self.user
