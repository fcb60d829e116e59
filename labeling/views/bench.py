"""Answering and reviewing, one task at a time. A move is answered with the next task."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.http import signed_in
from curation.access import dataset_page
from curation.forms import posted_text, typed_text
from curation.models import Dataset, Role
from labeling.actions import (
    answering,
    claiming,
    reporting,
    reviewing,
    taking_back,
    undoing,
)
from labeling.models import IN_HAND, Assignment
from labeling.queries.backlog import count_waiting
from labeling.queries.quality import policy_of
from labeling.queries.queue import why_none
from labeling.queries.work import open_assignment, recent_reasons, rivals_of, undoable_of
from labeling.views.editor import editor_of
from labeling.views.frame import active_seconds, is_htmx, render_bench
from payments.queries import terms_of

PAGES = {Role.CONTRIBUTOR.value: "work", Role.REVIEWER.value: "review"}
DECIDED = {"approve": "Approved.", "reject": "Rejected.", "return": "Sent back."}


@dataset_page(Role.CONTRIBUTOR)
def work(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    return _next(request, dataset, Role.CONTRIBUTOR)


@dataset_page(Role.REVIEWER)
def review(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    return _next(request, dataset, Role.REVIEWER)


@require_POST
def act(request: HttpRequest, id: int) -> HttpResponse:
    assignment = open_assignment(signed_in(request), id)
    dataset, role = assignment.dataset, assignment.role
    typed = {name: posted_text(request, name) for name in ("output", "reason")}
    action = request.POST.get("action", "")
    if "saved" in request.POST:
        action, typed["reason"] = "reject", request.POST["saved"]
    try:
        done = _do(request, assignment, action, **typed)
    except ValidationError as refusal:
        error = " ".join(refusal.messages)
        assignment.refresh_from_db(fields=["state"])
        if assignment.state in IN_HAND:
            return _show(request, dataset, role, assignment, error=error, typed=typed)
        unsaved = typed["output"] if role == Role.CONTRIBUTOR else ""
        return _next(request, dataset, role, error=error, unsaved=unsaved)
    if not is_htmx(request):
        return redirect(PAGES[role], dataset.slug)
    if action == "undo":
        return _show(request, dataset, role, assignment, done=done)
    return _next(request, dataset, role, done=done)


@require_POST
def renew(request: HttpRequest, id: int) -> HttpResponse:
    claiming.renew(open_assignment(signed_in(request), id))
    return HttpResponse(status=204)


def _do(request: HttpRequest, assignment: Assignment, action: str, output: str, reason: str) -> str:
    task, seconds = assignment.task, active_seconds(request)
    match action, assignment.role:
        case "skip", _:
            claiming.skip(assignment)
            return "Skipped."
        case "report", _:
            reporting.report_input(assignment, reason)
            return "Reported. Thank you."
        case "undo", Role.CONTRIBUTOR:
            taking_back.take_back(assignment)
            return "Taken back. Submit it again when it is right."
        case "undo", Role.REVIEWER:
            undoing.undo_review(assignment)
            return "Undone. Decide again."
        case _, Role.CONTRIBUTOR:
            output = task.current_output or "" if action == "confirm" else output
            dismissed = request.POST.getlist("dismissed")
            answering.submit(assignment, output, dismissed=dismissed, seconds=seconds)
            return "Submitted."
    is_edited = "output" in request.POST and output != typed_text(task.output)
    edit = output if is_edited else None
    verdict = reviewing.review(assignment, action, reason=reason, output=edit, seconds=seconds)
    return "Approved with your edit." if verdict.edit else DECIDED[verdict.decision]


def _next(request: HttpRequest, dataset: Dataset, role: str, **context: Any) -> HttpResponse:
    assignment = claiming.claim(dataset, signed_in(request), role)
    return _show(request, dataset, role, assignment, **context)


def _show(
    request: HttpRequest, dataset: Dataset, role: str, assignment: Assignment | None, **context: Any
) -> HttpResponse:
    user, policy = signed_in(request), policy_of(dataset)
    context |= {
        "assignment": assignment,
        "policy": policy,
        "waiting": count_waiting(dataset, role),
        "last": undoable_of(dataset, user, role),
    }
    if assignment is None:
        context["obstacle"] = why_none(dataset, user, role)
        context["price"] = terms_of(dataset).price("propose", "")
    else:
        context |= editor_of(request, assignment, policy, context.get("typed", {}).get("output"))
    if assignment and role == Role.REVIEWER:
        context["rivals"] = rivals_of(assignment.task)
        context["recent_reasons"] = recent_reasons(dataset, user)
    return render_bench(request, dataset, f"labeling/{PAGES[role]}.html", context)
