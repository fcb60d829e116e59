from django.core import mail
from django.test import override_settings

from jobs.lease import claim, perform
from jobs.mail import start_sending
from jobs.models import Job


def deliver():
    """Do what beat and a worker would."""
    start_sending()
    for job in Job.objects.filter(kind="mail", state="queued"):
        perform(claim(job.pk))


def sent_mail():
    """Send what waits, and return it."""
    mail.outbox = []
    with override_settings(EMAIL_BACKEND="django.core.mail.backends.locmem.EmailBackend"):
        deliver()
    return mail.outbox
