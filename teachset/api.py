"""How every API route reads JSON, pages through lists and reports errors."""

import json
from collections.abc import Mapping, Sequence
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, ValidationError
from rest_framework import exceptions
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import CursorPagination
from rest_framework.parsers import BaseParser
from rest_framework.response import Response
lazy from rest_framework.views import exception_handler  # which itself loads this module

from teachset.errors import error_body

STATUSES = {"conflict": 409, "unavailable": 503}  # by the code of an action's refusal


class ExactJSONParser(BaseParser):
    """Decimals keep their spelling: 1.10 is an answer or an amount, never a float."""

    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: Any = None, parser_context: Any = None) -> Any:
        body = stream.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        if len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise RequestDataTooBig
        try:
            parsed = json.loads(body, parse_float=str)
            json.dumps(parsed, ensure_ascii=False).encode()  # not even an error could quote it
            return parsed
        except UnicodeEncodeError:
            raise exceptions.ParseError("The body holds a lone surrogate.") from None
        except (ValueError, RecursionError) as error:
            raise exceptions.ParseError(f"The body is not valid JSON: {error}") from None


class AlwaysJSON(DefaultContentNegotiation):
    """Leaves `?format=` and the Accept header to the export."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class NewestFirst(CursorPagination):
    page_size = 50
    page_size_query_param = "limit"
    max_page_size = 1000
    ordering = "-pk"

    def paginate_queryset(self, queryset: Any, request: Any, view: Any = None) -> Any:
        try:
            return super().paginate_queryset(queryset, request, view)
        except ValueError:  # it decodes, but holds no position
            raise exceptions.NotFound(self.invalid_cursor_message) from None


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, ValidationError):
        if status := STATUSES.get(getattr(error, "code", "")):
            return Response(error_body(status, " ".join(error.messages)), status=status)
        detail = error.message_dict if hasattr(error, "error_dict") else error.messages
        error = exceptions.ValidationError(detail)
    response = exception_handler(error, context)
    if response is not None:
        data = response.data
        fields = data if isinstance(data, dict) and "detail" not in data else {}
        response.data = error_body(response.status_code, _sentences(data), fields)
    return response


def _sentences(detail: Any) -> str:
    if isinstance(detail, Mapping):
        return " ".join(
            ("" if name in ("detail", "non_field_errors") else f"{name}: ") + _sentences(problems)
            for name, problems in detail.items()
        )
    if isinstance(detail, Sequence) and not isinstance(detail, str):
        return " ".join(map(_sentences, detail))
    return str(detail)
