from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.forms import refusals_on
from curation.models import Dataset


def settings_page(
    request: HttpRequest,
    dataset: Dataset,
    template: str,
    form_class: type[forms.BaseForm],
    current: Any,
    action: Callable[..., object],
    **context: Any,
) -> HttpResponse:
    """A form for `current`, the dataset's row of settings, which `action` saves."""
    form = form_class(request.POST or None, initial=model_to_dict(current))
    if form.is_valid():
        with refusals_on(form):
            action(dataset, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect(request.path)
    context |= {"dataset": dataset, "form": form, "current": current}
    return render(request, template, context)
