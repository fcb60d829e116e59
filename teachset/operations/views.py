from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import constant_time_compare

from accounts.http import signed_in
from teachset.operations import status
lazy from teachset.operations.metrics import exposition


def status_page(request: HttpRequest) -> HttpResponse:
    if not signed_in(request).is_site_owner:
        raise PermissionDenied("Only the site's owner sees its status.")
    context = {"status": status.take(), "version": settings.VERSION}
    return render(request, "operations/status.html", context)


@login_not_required
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404("This site has no TEACHSET_METRICS_TOKEN.")
    given = request.headers.get("Authorization", "")
    if not constant_time_compare(given, f"Bearer {settings.METRICS_TOKEN}"):
        raise PermissionDenied("This needs the site's TEACHSET_METRICS_TOKEN.")
    return HttpResponse(exposition(), content_type="text/plain; version=0.0.4; charset=utf-8")
