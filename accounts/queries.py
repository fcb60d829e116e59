from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from accounts.models import User


def site_lacks_owner() -> bool:
    return not User.objects.filter(is_site_owner=True, is_simulated=False).exists()


def setup_code() -> str:
    """Known only to whoever can read the site's secret, so a stranger cannot claim the site."""
    return salted_hmac("accounts.setup", "", algorithm="sha256").hexdigest()[:24]


def set_password_path(user: User) -> str:
    """A link that stops working once it has been used."""
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set-password", args=[user_id, default_token_generator.make_token(user)])
