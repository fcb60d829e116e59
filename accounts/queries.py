from django.urls import reverse
from django.utils.crypto import salted_hmac

from accounts.models import User


def site_lacks_owner() -> bool:
    return not User.objects.filter(is_site_owner=True, is_simulated=False).exists()


def setup_code() -> str:
    """Known only to whoever can read the site's secret, so a stranger cannot claim the site."""
    return salted_hmac("accounts.setup", "", algorithm="sha256").hexdigest()[:24]


def setup_path() -> str:
    return reverse("setup", query={"code": setup_code()})
