from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from curation.access import dataset_page
from curation.models import Dataset, Role
from curation.settings_page import settings_page
from trainer.figures import LABELS, beats_baseline, figures, headline
from trainer.models import Publication
from trainer.publishing import queries
from trainer.publishing.actions import ping_webhook, set_publication
from trainer.queries import served_if_any

LETTER_WIDTH = 6.5  # in the badge, in pixels


class PublicationForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Publication
        fields = Publication.SETTINGS


@dataset_page(Role.OWNER)
def publishing(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    return settings_page(
        request,
        dataset,
        "trainer/publishing/settings.html",
        PublicationForm,
        queries.publication_of(dataset),
        set_publication,
        links={
            name: queries.public_address(f"public-{name}", dataset)
            for name in ("results", "json", "badge")
        },
        deliveries=dataset.deliveries.order_by("-id"),
    )


@require_POST
@dataset_page(Role.OWNER)
def ping(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    ping_webhook(dataset)
    messages.success(request, "A test message is on its way.")
    return redirect("publishing", dataset.slug)


@login_not_required
@require_safe
def results(request: HttpRequest, name: str) -> HttpResponse:
    publication = queries.open_publication(request.user, name)
    served = served_if_any(publication.dataset)
    context = {
        "dataset": publication.dataset,
        "is_public": publication.is_public,
        "served": served,
        "figures": figures(served) if served else [],
        "runs": queries.runs_shown(publication.dataset),
        **queries.extras_of(publication),
    }
    return render(request, "trainer/publishing/results.html", context)


@login_not_required
@require_safe
@never_cache  # or GitHub's image proxy would keep an old figure
def badge(request: HttpRequest, name: str) -> HttpResponse:
    dataset = queries.open_publication(request.user, name).dataset
    served = served_if_any(dataset)
    label = f"test {LABELS[dataset.traits.measure]}"
    value = str(headline(served)[1]) if served else "no model yet"
    left, right = (round(LETTER_WIDTH * len(text)) + 12 for text in (label, value))
    context = {"label": label, "value": value, "left": left, "right": right}
    context["is_good"] = bool(served and beats_baseline(served))
    return render(request, "trainer/publishing/badge.svg", context, content_type="image/svg+xml")


urlpatterns = [
    path("d/<slug:slug>/settings/publishing/", publishing, name="publishing"),
    path("d/<slug:slug>/settings/publishing/ping/", ping, name="ping-webhook"),
    path("results/<slug:name>/", results, name="public-results"),
    path("results/<slug:name>/badge.svg", badge, name="public-badge"),
]
