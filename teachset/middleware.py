from collections.abc import Callable

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from curation.formats.limits import check_file_size
from curation.formats.records import FileError
from teachset.errors import error_page

Handler = Callable[[HttpRequest], HttpResponse]


def refuse_unusable_requests(get_response: Handler) -> Handler:
    """Before the body is read, so that a file past the limit is refused at once."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return error_page(request, 400, "The address holds a NUL character.")
        try:
            check_file_size(int(request.META.get("CONTENT_LENGTH") or 0))
        except FileError as error:
            return error_page(request, 413, str(error))
        return get_response(request)

    return middleware


class ShowRefusals(MiddlewareMixin):
    """When an action refuses, return to the page that asked, with the reason."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, ValidationError):
            return None
        reason, came_from = " ".join(error.messages), request.headers.get("Referer", "")
        is_ours = url_has_allowed_host_and_scheme(came_from, request.get_host())
        if request.method != "POST" or not is_ours:
            return error_page(request, 400, reason)
        messages.error(request, reason)
        return redirect(came_from)
