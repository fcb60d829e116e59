from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from curation.access import dataset_page
from curation.models import Dataset, Role
from curation.settings_page import settings_page
from jobs.actions import cancel
from trainer.actions import request_run, set_plan
from trainer.figures import figures
from trainer.insight.diagnosis import diagnose
from trainer.insight.queries import insight_into
from trainer.models import Plan
from trainer.queries import find_run, plan_of, published_runs, runs_of


class PlanForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Plan
        fields = Plan.SETTINGS


@dataset_page(Role.OWNER)
def training_settings(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    return settings_page(
        request, dataset, "trainer/settings.html", PlanForm, plan_of(dataset), set_plan
    )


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
    cancel(find_run(dataset, number).job)
    return redirect(dataset)


@dataset_page(Role.REVIEWER)
def runs(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    page = Paginator(runs_of(dataset).defer("curve"), 50).get_page(request.GET.get("page"))
    return render(request, "trainer/runs.html", {"dataset": dataset, "runs": page})


@dataset_page(Role.REVIEWER)
def run(request: HttpRequest, dataset: Dataset, number: int) -> HttpResponse:
    run = find_run(dataset, number)
    context: dict[str, Any] = {"dataset": dataset, "run": run, "figures": figures(run)}
    if run.result:
        context["diagnosis"] = diagnose(run)
    if run.record:
        context["insight"] = insight = insight_into(run)
        context["mistakes"] = Paginator(insight.mistakes, 25).get_page(request.GET.get("page"))
        others = published_runs(dataset, reverse=run.reverse).exclude(record="").exclude(pk=run.pk)
        numbers = others.values_list("number", flat=True)
        context["others"] = sorted(numbers, key=lambda other: (other > number, -other))
    return render(request, "trainer/run.html", context)
