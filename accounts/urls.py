from django.contrib.auth.views import LogoutView
from django.urls import path

from accounts.views import account, entering, passwords, two_factor

urlpatterns = [
    path("sign-in/", entering.SignIn.as_view(), name="sign-in"),
    path("sign-in/code/", entering.second_factor, name="second-factor"),
    path("sign-in/openid/", entering.to_provider, name="to-provider"),
    path("sign-in/openid/back/", entering.from_provider, name="from-provider"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("setup/", entering.setup, name="setup"),
    path("account/", account.account, name="account"),
    path("account/tokens/<str:key>/revoke/", account.revoke_token, name="revoke-token"),
    path("account/confirm/", account.request_confirmation, name="request-confirmation"),
    path("account/confirm/<token>/", account.confirm_address, name="confirm-address"),
    path("account/password/", passwords.ChangePassword.as_view(), name="password"),
    path("account/two-factor/", two_factor.manage, name="two-factor"),
    path("forgot-password/", passwords.forgot_password, name="forgot-password"),
    path("welcome/<uidb64>/<token>/", passwords.SetPassword.as_view(), name="set-password"),
]
