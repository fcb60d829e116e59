"""Data in and out."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.http import signed_in
from curation.access import dataset_page
from curation.actions import uploading
from curation.forms import ImportForm, read_options
from curation.models import Dataset, Import, Role
from curation.queries.previewing import preview_of
from dashboard import curating
from dashboard.exporting import Export, ExportForm
from jobs.actions import cancel


@dataset_page(Role.OWNER)
def imports(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if request.method == "POST":
        if "file" not in request.FILES:
            raise ValidationError("Choose a file first.")
        file = request.FILES.getlist("file")[0]
        return redirect(uploading.receive(dataset, signed_in(request), file))
    earlier = dataset.imports.select_related("job", "author").defer("refusals").order_by("-pk")
    page = Paginator(earlier, 25).get_page(request.GET.get("page"))
    return render(request, "dashboard/imports.html", {"dataset": dataset, "imports": page})


@dataset_page(Role.OWNER)
def one_import(request: HttpRequest, dataset: Dataset, id: int) -> HttpResponse:
    """The preview, then the progress, then the report."""
    upload = get_object_or_404(dataset.imports, pk=id)
    values = request.POST.dict() if request.method == "POST" else _last_choices(upload)
    options = read_options({**values, "header": not values.get("no_header")})
    if "start" in values or "dry_run" in values:
        flags: dict[str, Any] = {name: name in values for name in ("skip_refused", "dry_run")}
        uploading.start(upload, options, split=values.get("split", ""), **flags)
        return redirect(upload)
    context: dict[str, Any] = {"dataset": dataset, "upload": upload}
    if upload.file and not upload.change_id and not (upload.job and upload.job.is_active):
        preview, form = preview_of(upload, options), ImportForm(initial=values)
        form.offer(preview.columns, preview.options)
        context |= {"preview": preview, "form": form}
    return render(request, "dashboard/import.html", context)


@require_POST
@dataset_page(Role.OWNER)
def cancel_import(request: HttpRequest, dataset: Dataset, id: int) -> HttpResponse:
    upload = get_object_or_404(dataset.imports, pk=id)
    if upload.job:
        cancel(upload.job)
    return redirect(upload)


@require_POST
@dataset_page(Role.OWNER)
def undo_import(request: HttpRequest, dataset: Dataset, id: int) -> HttpResponse:
    upload = get_object_or_404(dataset.imports, pk=id)
    count = curating.undo_import(upload, signed_in(request))
    messages.success(request, f"Undone. Examples taken back: {count:,}.")
    return redirect(upload)


@dataset_page(Role.OWNER)
def export(request: HttpRequest, dataset: Dataset) -> HttpResponseBase:
    if "format" in request.GET:
        return Export.requested(dataset, ExportForm(request.GET)).response()
    context = {"dataset": dataset, "form": ExportForm(initial=request.GET.dict())}
    return render(request, "dashboard/export.html", context)


def _last_choices(upload: Import) -> dict[str, Any]:
    choices = {"split": upload.split, "skip_refused": upload.skip_refused}
    return {
        **upload.read_options,
        "no_header": not upload.read_options.get("header", True),
        **choices,
    }
