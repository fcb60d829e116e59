"""Signed as in the Standard Webhooks specification, and tried again until they arrive."""

import hmac
import json
import secrets
import time
from base64 import b64decode, b64encode
from datetime import timedelta
from http.client import HTTPException
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from curation.models import Dataset
from jobs.actions import enqueue_unless_busy
from jobs.lease import Lease
from trainer.models import Delivery, Publication
from trainer.publishing.outbound import post

FIRST_PAUSE = timedelta(minutes=1)  # doubles with each failure
MOST_ATTEMPTS = 10  # over eight and a half hours
KEPT = 20  # deliveries that are over


def new_secret() -> str:
    return "whsec_" + b64encode(secrets.token_bytes(32)).decode()


def deliver_later(dataset: Dataset, event: str, data: dict[str, Any]) -> Delivery:
    body = {"type": event, "timestamp": timezone.now().isoformat(), "data": data}
    over = dataset.deliveries.filter(due_at=None)
    over.exclude(pk__in=list(over.order_by("-id").values_list("pk", flat=True)[:KEPT])).delete()
    return Delivery.objects.create(dataset=dataset, event=event, body=json.dumps(body))


def start_delivering() -> None:
    """One job for all of them, so that slow receivers never hold more than one worker."""
    if _due().exists():
        enqueue_unless_busy("webhooks", "webhooks")


def deliver_due(lease: Lease) -> None:
    while delivery := _due().first():
        lease.check()
        arrived, outcome = _attempt(delivery, delivery.dataset.publication)
        attempts = delivery.attempts + 1
        is_over = arrived or attempts >= MOST_ATTEMPTS
        # Not `save`: a new address may have dropped it meanwhile.
        Delivery.objects.filter(pk=delivery.pk).update(
            attempts=attempts,
            outcome=outcome,
            is_delivered=arrived,
            due_at=None if is_over else timezone.now() + FIRST_PAUSE * 2**delivery.attempts,
        )


def _due() -> QuerySet[Delivery]:
    due = Delivery.objects.filter(due_at__lte=timezone.now())
    return due.select_related("dataset__publication").order_by("due_at")


def _attempt(delivery: Delivery, publication: Publication) -> tuple[bool, str]:
    name, now, body = f"msg_{delivery.message_id.hex}", int(time.time()), delivery.body.encode()
    key = b64decode(publication.webhook_secret.removeprefix("whsec_"))
    signature = hmac.digest(key, f"{name}.{now}.".encode() + body, "sha256")
    headers = {
        "Content-Type": "application/json",
        "User-Agent": f"Teachset/{settings.VERSION}",
        "webhook-id": name,
        "webhook-timestamp": str(now),
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }
    try:
        status = post(publication.webhook_url, body, headers)
    except (OSError, ValueError) as error:
        return False, getattr(error, "strerror", None) or str(error)
    except HTTPException:  # its message would quote whatever answered
        return False, "The answer was not HTTP."
    hint = " Redirects are not followed; give the final address." if status // 100 == 3 else ""
    return status // 100 == 2, f"It answered {status}.{hint}"
