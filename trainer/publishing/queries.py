"""What the results page says. All that can become public is named here."""

from typing import Any

from django.conf import settings
from django.db.models import Count
from django.http import Http404
from django.urls import reverse

from accounts.models import User
from curation.access import datasets_of
from curation.models import Dataset, Role, Status
from curation.queries.examples import examples_of
from curation.splits import HELD_OUT, Split
from labeling.models import Exemplar
from labeling.queries.quality import exemplars_of
from trainer.models import Publication, Run
from trainer.queries import published_runs, served_if_any

MOST_RUNS = 100
MOST_EXAMPLES = 10
MOST_PEOPLE = 50


def publication_of(dataset: Dataset) -> Publication:
    return Publication.objects.filter(dataset=dataset).first() or Publication(dataset=dataset)


def open_publication(viewer: Any, slug: str) -> Publication:
    """A public one, or any that the viewer could see as a reviewer."""
    public = Publication.objects.filter(is_public=True, dataset__slug=slug)
    if found := public.select_related("dataset").first():
        return found
    dataset = datasets_of(viewer).filter(slug=slug).first() if viewer.is_authenticated else None
    if dataset and dataset.allows(Role.REVIEWER):
        return publication_of(dataset)
    raise Http404("There are no public results at this address.")


def public_address(page: str, dataset: Dataset) -> str:
    return f"{settings.SITE_URL}{reverse(page, args=[dataset.slug])}"


def runs_shown(dataset: Dataset) -> list[Run]:
    return list(published_runs(dataset).defer("curve")[:MOST_RUNS])


def summary_of(run: Run) -> dict[str, Any]:
    """Without the model's name, which may be a folder on the server."""
    result = run.result or {}
    return {
        "run": run.number,
        "reverse": run.reverse,
        "finished_at": run.job.finished_at and run.job.finished_at.isoformat(),
        "snapshot": run.snapshot.digest if run.snapshot else None,
        **{name: result.get(name) for name in ("trained_on", *HELD_OUT, "notices")},
    }


def extras_of(publication: Publication) -> dict[str, list[dict[str, Any]]]:
    """Examples and people, as far as the owner chose to show them."""
    accepted = examples_of(publication.dataset).filter(status=Status.ACCEPTED)
    extras: dict[str, list[dict[str, Any]]] = {}
    if publication.shows_examples:
        gold = exemplars_of(publication.dataset, Exemplar.Use.GOLD)
        first = accepted.filter(split=Split.TRAIN).exclude(pk__in=gold).order_by("id")
        first = first[:MOST_EXAMPLES]
        extras["examples"] = [{"input": each.input, "output": each.output} for each in first]
    if publication.shows_people:
        written = accepted.exclude(author=None).values_list("author").annotate(count=Count("*"))
        counts = dict(written.order_by("-count", "author")[:MOST_PEOPLE])
        users = User.objects.in_bulk(counts)
        extras["people"] = [
            {"name": users[pk].labelled(users[pk].pseudonym), "examples": count}
            for pk, count in counts.items()
        ]
    return extras


def results_of(publication: Publication) -> dict[str, Any]:
    dataset = publication.dataset
    served = served_if_any(dataset)
    return {
        "dataset": dataset.slug,
        "name": dataset.name,
        "kind": dataset.kind,
        "licence": dataset.licence,
        "measure": dataset.traits.measure,
        "size": dataset.accepted_by_split,
        "served": summary_of(served) if served else None,
        "runs": [summary_of(run) for run in runs_shown(dataset)],
        **extras_of(publication),
    }
