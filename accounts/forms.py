from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.contrib.auth.password_validation import validate_password

from accounts.actions import hand_over
from accounts.models import User


def address_field(**attributes: Any) -> forms.EmailField:
    widget = forms.EmailInput({"autocomplete": "username", **attributes})
    return forms.EmailField(label="E-mail address", max_length=254, widget=widget)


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


class SignUpForm(forms.Form):
    email = address_field()
    password = new_password_field("Choose a password", validators=[validate_password])


class SetupForm(SignUpForm):
    code = forms.CharField(
        label="Setup code", help_text="It is in the link that “teachset start” printed."
    )
    field_order = ["code"]


class ForgotPasswordForm(forms.Form):
    email = address_field(autofocus=True)


class ChangePasswordForm(auth.PasswordChangeForm):
    new_password1 = new_password_field("New password")
    new_password2 = new_password_field("The same again", hint="")


class SetPasswordForm(auth.SetPasswordForm):  # type: ignore[type-arg]
    new_password1 = new_password_field("New password")
    new_password2 = new_password_field("The same again", hint="")
    user: User

    def save(self, commit: bool = True) -> User:
        hand_over(self.user, self.cleaned_data["new_password1"])
        return self.user
