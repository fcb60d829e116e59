from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

from teachset import schema

APPS = ("accounts", "curation", "payments", "labeling", "trainer", "dashboard")


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")


urlpatterns = [
    *(path("api/v1/", include(f"{app}.api")) for app in APPS),
    path("api/v1/schema", SpectacularJSONAPIView.as_view(authentication_classes=[]), name="schema"),
    path("api/v1/docs", schema.reference, name="api-reference"),
    *(path("", include(f"{app}.urls")) for app in APPS),
    path("healthz", healthz),
]

handler400 = "teachset.errors.bad_request"
handler403 = "teachset.errors.forbidden"
handler404 = "teachset.errors.not_found"
handler500 = "teachset.errors.server_error"
