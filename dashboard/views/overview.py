from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.http import signed_in
from curation.access import dataset_page, datasets_of, may_create_datasets
from curation.models import Dataset, Role
from curation.queries.examples import count_conflicts, suspects_of
from labeling.queries.backlog import workload_of
from payments.queries import terms_of
from trainer.queries import is_run_coming, plan_of, published_runs, runs_of
from trainer.steering.candidates import waiting_candidates

RUNS_CHARTED = 30
LISTED = 6


def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    cards = [
        {
            "dataset": dataset,
            "workload": workload_of(dataset),
            "rate": terms_of(dataset).rate,
            "run": published_runs(dataset).first() if dataset.allows(Role.REVIEWER) else None,
        }
        for dataset in datasets_of(user)
    ]
    context = {"cards": cards, "may_create": may_create_datasets(user)}
    return render(request, "dashboard/home.html", context)


@dataset_page(Role.CONTRIBUTOR)
def overview(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    if not dataset.allows(Role.REVIEWER):
        return redirect("work", dataset.slug)
    context = {
        "dataset": dataset,
        "runs": list(runs_of(dataset)[:LISTED]),
        "published": list(published_runs(dataset).defer("curve")[:RUNS_CHARTED]),
        "is_run_coming": is_run_coming(dataset),
        "workload": workload_of(dataset),
        "conflicts": count_conflicts(dataset),
        "to_vet": waiting_candidates(dataset).count(),
        "suspects": suspects_of(dataset)[:LISTED],
        "terms": terms_of(dataset),
        "plan": plan_of(dataset),
    }
    return render(request, "dashboard/overview.html", context)
