"""Each request's line in the log and its count in the metrics."""

import logging
import secrets
import time

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.functional import empty

from teachset.middleware import Handler
from teachset.operations.logs import request_id
lazy from teachset.operations import metrics

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
log = logging.getLogger("teachset.requests")


def observe(get_response: Handler) -> Handler:
    """By the route's pattern: a path may hold a secret link, and would be a label without end."""

    def middleware(request: HttpRequest) -> HttpResponse:
        began, mark = time.perf_counter(), request_id.set(secrets.token_hex(8))
        response = get_response(request)
        response["X-Request-ID"] = request_id.get()
        seconds, status = time.perf_counter() - began, response.status_code
        route = f"/{request.resolver_match.route}" if request.resolver_match else "none"
        method = request.method if request.method in METHODS else "other"
        if settings.METRICS_TOKEN:
            metrics.count_request(route, str(method), status, seconds)
        if log.isEnabledFor(logging.INFO) and route != "/healthz":
            fields = {"method": method, "route": route, "status": status}
            fields |= {"ms": round(1000 * seconds, 1), "user": _known_user(request)}
            log.info(
                "Answered", extra={"fields": fields | {"address": request.META["REMOTE_ADDR"]}}
            )
        request_id.reset(mark)
        return response

    return middleware


def _known_user(request: HttpRequest) -> int | None:
    """Never asks the database, which may be what failed."""
    user = getattr(request, "user", None)
    return None if getattr(user, "_wrapped", user) in (None, empty) else user.pk  # type: ignore[union-attr]
