from django.contrib.auth import views as auth
from django.urls import path, reverse_lazy

from accounts import views

PASSWORD_PAGE = {"template_name": "accounts/password.html", "success_url": reverse_lazy("home")}

urlpatterns = [
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("setup/", views.setup, name="setup"),
    path("account/", views.account, name="account"),
    path("account/tokens/<str:key>/revoke/", views.revoke_token, name="revoke-token"),
    path("account/password/", auth.PasswordChangeView.as_view(**PASSWORD_PAGE), name="password"),
    path(
        "welcome/<uidb64>/<token>/",
        auth.PasswordResetConfirmView.as_view(post_reset_login=True, **PASSWORD_PAGE),
        name="set-password",
    ),
]
