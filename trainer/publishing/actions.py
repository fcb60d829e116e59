from contextlib import suppress
from datetime import timedelta
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from curation.actions.datasets import lock_dataset
from curation.models import Dataset
from curation.queries.members import owners_of
from curation.validation import save_checked
from jobs.mail import send_later
from jobs.models import ACTIVE, Job
from trainer.figures import describe
from trainer.models import Delivery, Publication, Run
from trainer.publishing.outbound import PRIVATE, is_allowed
from trainer.publishing.queries import publication_of, summary_of
from trainer.publishing.webhooks import deliver_later, new_secret

STALE = timedelta(days=1)  # as after `train` commands with no site running


@transaction.atomic
def set_publication(dataset: Dataset, **values: Any) -> Publication:
    lock_dataset(dataset)
    publication = publication_of(dataset)
    url = values.get("webhook_url", publication.webhook_url)
    if url != publication.webhook_url:
        with suppress(ValueError):  # a name, which is looked up and checked at each attempt
            if not is_allowed(ip_address(urlsplit(url).hostname or "")):
                raise ValidationError({"webhook_url": PRIVATE})
        values["webhook_secret"] = new_secret() if url else ""
        dataset.deliveries.all().delete()
    save_checked(publication, **values)
    return publication


@transaction.atomic
def ping_webhook(dataset: Dataset) -> Delivery:
    lock_dataset(dataset)
    if not publication_of(dataset).webhook_url:
        raise ValidationError("Give the webhook's address first.", code="conflict")
    dataset.deliveries.filter(event="ping").delete()  # so that they cannot pile up
    return deliver_later(dataset, "ping", {"dataset": dataset.slug})


def announce_runs() -> None:
    """By the job's state, which also covers a run whose process was killed."""
    ended = Run.objects.filter(is_announced=False).exclude(job__state__in=ACTIVE)
    for run in ended.select_related("dataset", "job", "snapshot"):
        with transaction.atomic():
            lock_dataset(run.dataset)
            is_ours = Run.objects.filter(pk=run.pk, is_announced=False).update(is_announced=True)
            is_fresh = run.job.finished_at and run.job.finished_at > timezone.now() - STALE
            if is_ours and is_fresh and run.job.state != Job.State.CANCELLED:
                _announce(run, publication_of(run.dataset))


def _announce(run: Run, publication: Publication) -> None:
    dataset, outcome = run.dataset, "finished" if run.result else "failed"
    link = settings.SITE_URL + run.get_absolute_url()
    if publication.webhook_url:
        details = {"verdict": run.verdict} if run.result else {"error": run.job.error}
        data = {"dataset": dataset.slug, "url": link, **summary_of(run), **details}
        deliver_later(dataset, f"run.{outcome}", data)
    if publication.mail in (Publication.Mail.ALWAYS, outcome):
        lines = [*describe(run), "", run.verdict] if run.result else [run.job.error]
        choices = settings.SITE_URL + reverse("publishing", args=[dataset.slug])
        body = "\n".join([*lines, "", link, "", f"To change these mails: {choices}", ""])
        for owner in owners_of(dataset):
            send_later(owner.email, f"{run} of {dataset.name} {outcome}", body)
