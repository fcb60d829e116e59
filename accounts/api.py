from typing import Any

from django.core.exceptions import ValidationError
from django.urls import path
from drf_spectacular.utils import extend_schema
from knox.models import AuthToken
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import actions, two_factor
from accounts.forms import ChangePasswordForm
from accounts.models import User
from accounts.routes import ExactText, Route


class UserSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ["email", "is_confirmed", "pseudonym", "is_site_owner", "is_simulated"]


class PasswordSerializer(serializers.Serializer[Any]):
    old_password = ExactText()
    new_password = ExactText()


class TokenSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(source="token_key", help_text="The token's first characters.")
    created_at = serializers.DateTimeField(source="created")
    token = serializers.CharField(required=False, help_text="Given once, when it is made.")


class TwoFactorSerializer(serializers.Serializer[Any]):
    is_on = serializers.BooleanField()
    recovery_codes_left = serializers.IntegerField()


class TurnOffSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    password = ExactText()


class TurnOnSerializer(TurnOffSerializer):
    secret = serializers.RegexField(two_factor.SECRET, help_text="160 random bits in base 32.")


class RecoverySerializer(serializers.Serializer[Any]):
    recovery_codes = serializers.ListField(child=serializers.CharField())


class Me(Route):
    serializer_class = UserSerializer

    def get(self, request: Request) -> Response:
        """Who this token belongs to."""
        return self.show(self.user)


class Password(Route):
    @extend_schema(request=PasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Change your password."""
        old, new = self.read(PasswordSerializer).values()
        form = ChangePasswordForm(
            self.user, {"old_password": old, "new_password1": new, "new_password2": new}
        )
        if not form.is_valid():
            raise ValidationError([error for errors in form.errors.values() for error in errors])
        form.save()
        return Response(status=204)


class Confirmation(Route):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        """Ask for a mail with a link that confirms your address."""
        actions.request_confirmation(self.user)
        return Response(status=204)


class TwoFactor(Route):
    serializer_class = TwoFactorSerializer

    def get(self, request: Request) -> Response:
        """Whether signing in takes a code too."""
        left = two_factor.recovery_codes_left(self.user)
        return self.show({"is_on": two_factor.is_on(self.user), "recovery_codes_left": left})

    @extend_schema(request=TurnOnSerializer, responses=RecoverySerializer)
    def post(self, request: Request) -> Response:
        """Turn it on, with a TOTP secret of your own and its current code."""
        codes = two_factor.turn_on(self.user, **self.read(TurnOnSerializer))
        return Response({"recovery_codes": codes})


class TwoFactorOff(Route):
    @extend_schema(request=TurnOffSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Turn it off, with a code from the app or a recovery code."""
        two_factor.turn_off(self.user, **self.read(TurnOffSerializer))
        return Response(status=204)


class Tokens(Route):
    serializer_class = TokenSerializer

    @extend_schema(responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your API tokens."""
        return self.show_page(AuthToken.objects.filter(user=self.user))

    @extend_schema(request=None, responses={201: TokenSerializer})
    def post(self, request: Request) -> Response:
        """Make another token."""
        with actions.still_theirs(self.user):
            token, secret = actions.issue_token(self.user)
        return Response({**self.show(token).data, "token": secret}, status=201)


class OneToken(Route):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Revoke a token."""
        actions.revoke_token(self.user, key)
        return Response(status=204)


urlpatterns = [
    path("me", Me.as_view()),
    path("me/password", Password.as_view()),
    path("me/confirmation", Confirmation.as_view()),
    path("me/two-factor", TwoFactor.as_view()),
    path("me/two-factor/off", TwoFactorOff.as_view()),
    path("me/tokens", Tokens.as_view()),
    path("me/tokens/<str:key>", OneToken.as_view()),
]
