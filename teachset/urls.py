from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularJSONAPIView

from teachset import schema
from teachset.operations import views as operations

APPS = ("accounts", "curation", "payments", "labeling", "trainer", "dashboard")


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")


class MadeOnce(SchemaGenerator):
    """Anyone may ask for the schema, and making it takes as long as a hundred requests."""

    def get_schema(self, request: Any = None, public: bool = False) -> Any:
        return _schema()


@cache
def _schema() -> Any:
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


urlpatterns = [
    *(path("api/v1/", include(f"{app}.api")) for app in APPS),
    path("api/v1/schema", SpectacularJSONAPIView.as_view(generator_class=MadeOnce), name="schema"),
    path("api/v1/docs", schema.reference, name="api-reference"),
    *(path("", include(f"{app}.urls")) for app in APPS),
    path("healthz", healthz),
    path("status/", operations.status_page, name="status"),
    path("metrics", operations.metrics),
]

handler400 = "teachset.errors.bad_request"
handler403 = "teachset.errors.forbidden"
handler404 = "teachset.errors.not_found"
handler500 = "teachset.errors.server_error"
