"""The outbox. A mail is a row until it has been sent, and then nothing of it is kept."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from jobs.actions import enqueue_unless_busy
from jobs.lease import Lease
from jobs.mail_folder import delete_files_for
from jobs.models import Mail

FIRST_PAUSE = timedelta(minutes=1)  # doubles with each failure
MOST_ATTEMPTS = 12  # over a day and a half
log = logging.getLogger(__name__)


def send_later(address: str, subject: str, body: str) -> None:
    """Record a plain-text mail. It is sent only if the caller's transaction commits."""
    if address.endswith(".invalid"):  # as that of a closed account
        return
    line = " ".join(subject.split())
    line = line if len(line) <= 200 else line[:199] + "…"
    Mail.objects.create(address=address, subject=line, body=body)


def forget_mail(address: str) -> None:
    """What waits for this address: in the outbox, and in files on a site without a mail server."""
    Mail.objects.filter(address=address).delete()
    if not settings.SENDS_MAIL:
        transaction.on_commit(lambda: delete_files_for(address))


def start_sending() -> None:
    if _due().exists():
        enqueue_unless_busy("mail", "mail")


def send_due(lease: Lease) -> None:
    while mail := _due().first():
        lease.check()
        try:
            send_mail(mail.subject, mail.body, None, [mail.address])
        except Exception as error:  # whatever is wrong with one mail must not hold up the rest
            _put_off(mail, error)
        else:
            mail.delete()


def _due() -> QuerySet[Mail]:
    return Mail.objects.filter(due_at__lte=timezone.now()).order_by("due_at")


def _put_off(mail: Mail, error: Exception) -> None:
    mail.due_at = timezone.now() + FIRST_PAUSE * 2**mail.attempts
    mail.attempts += 1
    if mail.attempts < MOST_ATTEMPTS:
        log.warning("Mail to %s failed, and will be tried again: %s", mail.address, error)
        mail.save()
    else:
        log.error("Mail to %s failed for the last time: %s", mail.address, error)
        mail.delete()
