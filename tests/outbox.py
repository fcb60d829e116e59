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
    in_memory = {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}
    with override_settings(MAILERS={"default": in_memory}):
        deliver()
    return mail.outbox
