from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from curation.access import dataset_page
from curation.forms import posted_text
from curation.models import Dataset, Role
from curation.settings_page import settings_page
from trainer.models import LoggedInput, Serving, Slot
from trainer.predictor.client import warm_up
from trainer.queries import find_run, published_runs
from trainer.serving import actions, queries
from trainer.serving.downloads import model_download
from trainer.serving.predicting import predict
from trainer.serving.request_log import report

LISTED = 30


class ServingForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Serving
        fields = Serving.SETTINGS


@dataset_page(Role.CONTRIBUTOR)
def playground(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    serving = queries.open_serving(dataset)
    text, reverse = posted_text(request, "input"), bool(request.POST.get("reverse"))
    context: dict[str, Any] = {"dataset": dataset, "serving": serving, "text": text}
    context |= {"reverse": reverse, "slots": dataset.slots.order_by("reverse")}
    try:
        if "report" in request.POST:
            report(serving, posted_text(request, "asked"), posted_text(request, "output"))
            context["is_reported"] = True
        elif text:
            n_best = 1 if dataset.traits.is_long else 3
            context["reply"] = predict(serving, [text], reverse=reverse, n_best=n_best)
        elif slot := context["slots"].first():
            warm_up(slot.served.model)  # while the person types
    except ValidationError as refusal:
        context["refusal"] = " ".join(refusal.messages)
    return render(request, "trainer/serving/playground.html", context)


@dataset_page(Role.REVIEWER)
def models(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    def describe(slot: Slot) -> dict[str, Any]:
        kept = published_runs(dataset, reverse=slot.reverse).exclude(model="")
        found: dict[str, Any] = {"slot": slot, "kept": kept}
        if slot.trial:
            disputed = queries.log_of(dataset).filter(run=slot.trial, served_output__isnull=False)
            found |= {"figures": queries.trial_figures(slot.trial), "disputed": disputed[:LISTED]}
        return found

    directions = [describe(slot) for slot in dataset.slots.order_by("reverse")]
    context = {"dataset": dataset, "directions": directions, "serving": queries.serving_of(dataset)}
    return render(request, "trainer/serving/models.html", context)


@require_POST
@dataset_page(Role.OWNER)
def serve(request: HttpRequest, dataset: Dataset, number: int) -> HttpResponse:
    slot = actions.serve(find_run(dataset, number), force="force" in request.POST)
    messages.success(request, f"{slot.served} is now served.")
    return redirect("models", dataset.slug)


@require_POST
@dataset_page(Role.OWNER)
def end_trial(request: HttpRequest, dataset: Dataset, number: int) -> HttpResponse:
    actions.end_trial(find_run(dataset, number))
    return redirect("models", dataset.slug)


@dataset_page(Role.OWNER)
def download(request: HttpRequest, dataset: Dataset, number: int) -> FileResponse:
    return model_download(find_run(dataset, number))


@dataset_page(Role.REVIEWER)
def requests(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    context = {
        "dataset": dataset,
        "serving": queries.serving_of(dataset),
        "drift": queries.drift_of(dataset),
        "doubted": queries.log_of(dataset).exclude(state=LoggedInput.State.SURE)[:LISTED],
    }
    return render(request, "trainer/serving/requests.html", context)


@dataset_page(Role.OWNER)
def serving_settings(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    serving = queries.serving_of(dataset)
    return settings_page(
        request, dataset, "trainer/serving/settings.html", ServingForm, serving, actions.set_serving
    )


urlpatterns = [
    path("playground/", playground, name="playground"),
    path("models/", models, name="models"),
    path("requests/", requests, name="requests"),
    path("runs/<int:number>/serve/", serve, name="serve"),
    path("runs/<int:number>/end-trial/", end_trial, name="end-trial"),
    path("runs/<int:number>/model/", download, name="download-model"),
    path("settings/serving/", serving_settings, name="serving"),
]
