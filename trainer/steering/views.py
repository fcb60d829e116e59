from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from curation.access import dataset_page
from curation.forms import posted_numbers
from curation.models import Dataset, Role
from curation.splits import Split
from labeling.queries.pool import count_unlabelled
from trainer.queries import plan_of
from trainer.steering import candidates, queries


class TargetForm(forms.Form):
    target = forms.FloatField(
        min_value=1, max_value=99.9, required=False, help_text="In percent, on validation."
    )

    @property
    def share(self) -> float | None:
        percent = self.cleaned_data["target"] if self.is_valid() else None
        return percent / 100 if percent else None


@dataset_page(Role.OWNER)
def learning_curve(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    form = TargetForm(request.GET)
    context = {"dataset": dataset, "form": form, "forecast": queries.forecast(dataset, form.share)}
    return render(request, "trainer/steering/curve.html", context)


@dataset_page(Role.REVIEWER)
def relabeling(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    runs = Paginator(queries.relabeling_runs(dataset), 20).get_page(request.GET.get("page"))
    context = {"dataset": dataset, "runs": runs, "plan": plan_of(dataset)}
    context["worth_sending"] = queries.relabels_worth_sending(dataset)
    context["rounds"] = list(map(queries.relabel_round, runs))
    return render(request, "trainer/steering/relabeling.html", context)


@dataset_page(Role.REVIEWER)
def new_inputs(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if request.method == "POST":
        good, shown = posted_numbers(request, "id"), posted_numbers(request, "shown")
        added = candidates.vet(dataset, add=good, discard=set(shown) - set(good))
        messages.success(request, f"{added} added to the training inputs.")
        return redirect(request.path)
    context = {
        "dataset": dataset,
        "candidates": candidates.waiting_candidates(dataset),
        "left": count_unlabelled(dataset, Split.TRAIN),
    }
    return render(request, "trainer/steering/new_inputs.html", context)


@require_POST
@dataset_page(Role.REVIEWER)
def suggest(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    candidates.suggest_inputs(dataset)
    return redirect("new-inputs", dataset.slug)


urlpatterns = [
    path("learning-curve/", learning_curve, name="learning-curve"),
    path("relabeling/", relabeling, name="relabeling"),
    path("new-inputs/", new_inputs, name="new-inputs"),
    path("new-inputs/suggest/", suggest, name="suggest-inputs"),
]
