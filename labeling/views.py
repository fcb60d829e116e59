from typing import Any

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.http import signed_in
from curation.access import dataset_page
from curation.forms import typed_text
from curation.models import Dataset, Role
from curation.queries.examples import count_conflicts
from labeling.actions import answering, claiming, reviewing
from labeling.models import Assignment, Review
from labeling.queries import count_waiting, open_assignment, submissions_of
from payments.queries import earnings_of, terms_of, transfers_to

PAGES = {Role.CONTRIBUTOR.value: "work", Role.REVIEWER.value: "review"}
ROWS = 25


@dataset_page(Role.CONTRIBUTOR)
def work(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    return _next(request, dataset, Role.CONTRIBUTOR)


@dataset_page(Role.REVIEWER)
def review(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    return _next(request, dataset, Role.REVIEWER)


@require_POST
def act(request: HttpRequest, id: int) -> HttpResponse:
    """Submit, decide or skip, and answer with the next task in the same response."""
    assignment = open_assignment(signed_in(request), id)
    dataset, role = assignment.task.dataset, assignment.task.role
    typed = {name: typed_text(request.POST.get(name, "")) for name in ("output", "reason")}
    try:
        done = _do(assignment, request.POST.get("action", ""), **typed)
    except ValidationError as refusal:
        error = " ".join(refusal.messages)
        return _bench(request, dataset, role, assignment, error=error, typed=typed)
    if "HX-Request" not in request.headers:
        return redirect(PAGES[role], dataset.slug)
    return _next(request, dataset, role, done=done)


@require_POST
def renew(request: HttpRequest, id: int) -> HttpResponse:
    claiming.renew(open_assignment(signed_in(request), id))
    return HttpResponse(status=204)


@dataset_page(Role.CONTRIBUTOR)
def propose(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    user = signed_in(request)
    context: dict[str, Any] = {"dataset": dataset}
    if request.method == "POST":
        typed = {name: typed_text(request.POST.get(name, "")) for name in ("input", "output")}
        try:
            answering.propose(dataset, user, **typed)
            context["done"] = "Proposed. It waits for review."
        except ValidationError as refusal:
            context |= {"error": " ".join(refusal.messages), "typed": typed}
    context |= {"earnings": earnings_of(user), "price": terms_of(dataset).rate}
    return render(request, "labeling/propose.html", context)


def my_work(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    context = {
        "earnings": earnings_of(user),
        "submissions": Paginator(submissions_of(user), ROWS).get_page(request.GET.get("work")),
        "transfers": Paginator(transfers_to(user), ROWS).get_page(request.GET.get("ledger")),
    }
    return render(request, "labeling/earnings.html", context)


def _do(assignment: Assignment, action: str, output: str, reason: str) -> str:
    submission = assignment.task.submission
    if action == "skip":
        claiming.skip(assignment)
        return "Skipped."
    if submission is None:
        is_unchanged = action == "confirm"
        answering.submit(
            assignment, assignment.task.current_output or "" if is_unchanged else output
        )
        return "Submitted. It waits for review."
    edit = None if output == typed_text(submission.output) else output
    verdict = reviewing.review(assignment, action, reason=reason, output=edit)
    if verdict.decision == Review.Decision.REJECT:
        return "Rejected."
    return "Approved with your edit." if verdict.edit else "Approved."


def _next(request: HttpRequest, dataset: Dataset, role: str, **context: Any) -> HttpResponse:
    assignment = claiming.claim(dataset, signed_in(request), role)
    return _bench(request, dataset, role, assignment, **context)


def _bench(
    request: HttpRequest, dataset: Dataset, role: str, assignment: Assignment | None, **context: Any
) -> HttpResponse:
    context |= {
        "dataset": dataset,
        "assignment": assignment,
        "waiting": count_waiting(dataset, role),
        "earnings": earnings_of(signed_in(request)),
    }
    if role == Role.REVIEWER:
        context["conflicts"] = count_conflicts(dataset)
    elif assignment is None:
        terms = terms_of(dataset)
        context["is_out_of_budget"] = not terms.affords(terms.rate + terms.review_rate)
    return render(request, f"labeling/{PAGES[role]}.html", context)
