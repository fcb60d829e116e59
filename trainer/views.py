from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.forms.models import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from curation.access import dataset_page
from curation.forms import refusals_on
from curation.models import Dataset, Role
from jobs.actions import cancel
from trainer.actions import request_run, set_plan
from trainer.figures import figures
from trainer.models import Plan
from trainer.queries import plan_of, runs_of


class PlanForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Plan
        fields = Plan.SETTINGS


@dataset_page(Role.OWNER)
def training_settings(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    plan = plan_of(dataset)
    form = PlanForm(request.POST or None, initial=model_to_dict(plan))
    if form.is_valid():
        with refusals_on(form):
            set_plan(dataset, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("training", dataset.slug)
    context = {"dataset": dataset, "form": form, "plan": plan}
    return render(request, "trainer/settings.html", context)


@require_POST
@dataset_page(Role.OWNER)
def start_run(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    run = request_run(dataset, reverse="reverse" in request.POST)
    if run.result:
        messages.info(request, f"Nothing has changed since run {run.number}, so it still stands.")
    return redirect(run if run.reverse else dataset)


@require_POST
@dataset_page(Role.OWNER)
def cancel_run(request: HttpRequest, dataset: Dataset, number: int) -> HttpResponse:
    cancel(get_object_or_404(runs_of(dataset), number=number).job)
    return redirect(dataset)


@dataset_page(Role.REVIEWER)
def runs(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    page = Paginator(runs_of(dataset).defer("curve"), 50).get_page(request.GET.get("page"))
    return render(request, "trainer/runs.html", {"dataset": dataset, "runs": page})


@dataset_page(Role.REVIEWER)
def run(request: HttpRequest, dataset: Dataset, number: int) -> HttpResponse:
    run = get_object_or_404(runs_of(dataset), number=number)
    context = {"dataset": dataset, "run": run, "figures": figures(run)}
    return render(request, "trainer/run.html", context)
