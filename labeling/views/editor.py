"""The answer box, and what is checked while one types in it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from accounts.http import signed_in
from curation.forms import posted_text
from curation.validation import check_text
from labeling.checks import length_ratio, warnings_for
from labeling.models import Assignment, Policy
from labeling.queries.quality import policy_of
from labeling.queries.relabels import suggestion_for
from labeling.queries.work import open_assignment
from labeling.rules import rule_broken


@require_POST
def check(request: HttpRequest, id: int) -> HttpResponse:
    assignment = open_assignment(signed_in(request), id)
    text = posted_text(request, "output")
    check_text(text, "The answer", may_be_blank=True)
    context = editor_of(request, assignment, policy_of(assignment.dataset), text)
    context |= {"assignment": assignment, "dataset": assignment.dataset}
    return render(request, "labeling/_checked.html", context)


def editor_of(
    request: HttpRequest, assignment: Assignment, policy: Policy, typed: str | None
) -> dict[str, Any]:
    task, dataset = assignment.task, assignment.dataset
    is_review = assignment.role == "reviewer"
    if is_review:
        earlier, start = task.submission, task.output
    else:
        earlier = assignment.revised
        start = earlier.output if earlier else task.current_output or ""
    text = start if typed is None else typed
    context: dict[str, Any] = {
        "text": text,
        "earlier": earlier,
        "suggestion": suggestion_for(task),
        # By its input, so that a draft outlasts its lease.
        "draft": f"{assignment.user_id}:{dataset.key_of(task.input + start).hex()}",
        "broken_rule": text.strip() and rule_broken(policy, text),
    }
    if dataset.traits.is_long:
        dismissed = earlier.dismissed if earlier else []
        if typed is not None and not is_review:
            dismissed = request.POST.getlist("dismissed")
        warnings = warnings_for(task.input, text)
        marked = [one for one in warnings if is_review or one.id not in dismissed]
        context |= {
            "warnings": warnings,
            "dismissed": dismissed,
            "spans": [span for warning in marked for span in warning.spans],
            "length_percent": round(100 * length_ratio(task.input, text)),
        }
    return context
