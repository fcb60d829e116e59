"""The dashboard of what waits and how good the work is, and the owner's settings for it."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.http import signed_in
from curation.access import dataset_page
from curation.forms import cleaned, typed_text
from curation.models import Dataset, Role
from curation.settings_page import settings_page
from labeling.actions import auditing, reporting, standing
from labeling.actions.policy import set_policy
from labeling.models import Exemplar, Policy
from labeling.queries.audits import FEWEST_TO_ESTIMATE, latest_findings
from labeling.queries.backlog import backlog_of, find_report, open_reports
from labeling.queries.quality import exemplars_of, policy_of
from labeling.queries.scorecards import scorecards, standings_in

LISTED = 50


class PolicyForm(forms.ModelForm):  # type: ignore[type-arg]
    alphabet = Policy._meta.get_field("alphabet").formfield(strip=False)

    class Meta:
        model = Policy
        fields = Policy.SETTINGS
        widgets = {"reasons": forms.Textarea({"rows": 4})}

    def controls(self) -> list[forms.BoundField]:
        return [self[name] for name in Policy.CONTROLS]

    def checks(self) -> list[forms.BoundField]:
        return [self[name] for name in Policy.CHECKS]

    def clean_reasons(self) -> str:
        return typed_text(self.cleaned_data["reasons"])


class AuditForm(forms.Form):
    size = forms.IntegerField(label="Examples to draw", initial=auditing.USUAL_SIZE)


@dataset_page(Role.REVIEWER)
def quality(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    context = {
        "dataset": dataset,
        "backlog": backlog_of(dataset),
        "reports": open_reports(dataset)[:LISTED],
        "findings": latest_findings(dataset),
        "fewest": FEWEST_TO_ESTIMATE,
        "audit_form": AuditForm(),
    }
    if dataset.allows(Role.OWNER):
        paused_first = F("paused_at").desc(nulls_last=True)
        standings = standings_in(dataset).order_by(paused_first, "role", "user__email")
        people = Paginator(standings, LISTED).get_page(request.GET.get("page"))
        context |= {"people": people, "scorecards": scorecards(dataset, people)}
    return render(request, "labeling/quality.html", context)


@require_POST
@dataset_page(Role.REVIEWER)
def decide_report(request: HttpRequest, dataset: Dataset, id: int) -> HttpResponse:
    remove = "remove" in request.POST
    reporting.decide_report(find_report(dataset, id), signed_in(request), remove=remove)
    messages.success(request, "The input is removed." if remove else "The task is open again.")
    return redirect("quality", dataset.slug)


@require_POST
@dataset_page(Role.OWNER)
def start_audit(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    audit = auditing.start_audit(dataset, **cleaned(AuditForm(request.POST)))
    messages.success(request, f"{audit.size} examples are now in the review queue.")
    return redirect("quality", dataset.slug)


@require_POST
@dataset_page(Role.OWNER)
def change_standing(request: HttpRequest, dataset: Dataset, id: int) -> HttpResponse:
    person = get_object_or_404(standings_in(dataset), pk=id)
    action, reason = request.POST.get("action", ""), request.POST.get("reason", "")
    standing.intervene(person, action, signed_in(request), reason)
    messages.success(request, f"{person.user} {standing.INTERVENTIONS[action]}.")
    return redirect("quality", dataset.slug)


@dataset_page(Role.OWNER)
def quality_settings(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    exemplars = [
        (use, exemplars_of(dataset, use).count(), exemplars_of(dataset, use)[:LISTED])
        for use in Exemplar.Use
    ]
    page, policy = "labeling/settings.html", policy_of(dataset)
    return settings_page(
        request, dataset, page, PolicyForm, policy, set_policy, exemplars=exemplars
    )
