"""API requests a minute. Each web process counts in its own memory, which costs no query."""

import time

from django.conf import settings
from django.core.cache import caches
from rest_framework.exceptions import Throttled
from rest_framework.request import Request

from accounts.http import client_address
from accounts.models import User


def count_request(request: Request, user: User | None) -> None:
    """By person, since anyone can make more tokens. Without a valid token, by address."""
    who = user.pk if user else client_address(request)
    limit = settings.API_REQUESTS_A_MINUTE["person" if user else "anonymous"]
    minute, second = divmod(int(time.time()), 60)
    counts, key = caches["rate-limits"], f"{minute}:{who}"
    try:
        count = counts.incr(key)
    except ValueError:  # the first of this minute
        count = 1 if counts.add(key, 1, timeout=120) else counts.incr(key)
    if count > limit:
        raise Throttled(60 - second, f"You may make {limit:,} requests a minute.")
