from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.forms import refusals_on
from accounts.http import signed_in
from curation.access import dataset_page, may_create_datasets
from curation.actions import datasets
from curation.forms import DatasetForm, NewDatasetForm, typed_text
from curation.models import Dataset, Role


def new_dataset(request: HttpRequest) -> HttpResponse:
    if not may_create_datasets(signed_in(request)):
        raise PermissionDenied("Only owners can create datasets.")
    form = NewDatasetForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            dataset = datasets.create_dataset(signed_in(request), **_details(form.cleaned_data))
            return redirect("imports", dataset.slug)
    return render(request, "curation/new_dataset.html", {"form": form})


@dataset_page(Role.OWNER)
def general_settings(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    initial = {name: getattr(dataset, name) for name in DatasetForm.base_fields}
    form = DatasetForm(request.POST or None, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            datasets.describe_dataset(dataset, **_details(form.cleaned_data))
            messages.success(request, "Saved.")
            return redirect("settings", dataset.slug)
    return render(request, "curation/settings.html", {"dataset": dataset, "form": form})


def _details(values: dict[str, str]) -> dict[str, Any]:
    return {name: typed_text(value) for name, value in values.items()}
