"""Errors look the same wherever they arise: one page for people, one shape for programs."""

import sys
from http import HTTPStatus
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.log import log_response

from jobs.outages import outage_behind

RETRY_SECONDS = 2
_CODES = {
    400: "invalid",
    401: "not_authenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    415: "unsupported_media_type",
    429: "too_many_requests",
    503: "unavailable",
}
_TITLES = {400: "That did not work", 403: "Not allowed", 404: "Not found", 500: "Something broke"}


def error_body(status: int, message: str, fields: Any = None) -> dict[str, Any]:
    code = _CODES.get(status, "server_error")
    return {"error": {"code": code, "message": message, "fields": fields or {}}}


def error_page(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if request.path_info.startswith("/api/v1/"):
        return JsonResponse(error_body(status, message), status=status)
    context = {"title": _TITLES.get(status) or HTTPStatus(status).phrase, "message": message}
    return HttpResponse(render_to_string("error.html", context), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return error_page(request, 413, "The request is too large.")
    return error_page(request, 400, "The request could not be read, or names another host.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, 403, str(exception) or "You may not do this.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_page(request, 403, "That page was out of date. Go back, reload it and try again.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = exception.args[0] if exception.args else None
    return error_page(request, 404, detail if isinstance(detail, str) else "Nothing is here.")


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the error, whether a view or a middleware raised it."""
    error = sys.exception()
    if outage := outage_behind(error):
        response = error_page(request, 503, f"{outage} Try again in a moment.")
        response["Retry-After"] = RETRY_SECONDS
        # One line, in place of a traceback for every request of the outage.
        log_response("%s: %s", request.path, str(error), response=response, request=request)
        return response
    return error_page(request, 500, "Something broke on our side. The server's log has the cause.")
