"""Where mail goes on a site without a mail server: into files, for a person to pass on."""

import secrets
from collections.abc import Sequence

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend
from django.utils import timezone


class MailFolder(BaseEmailBackend):
    """Plain text. Django's own files are encoded for the wire, which breaks a long link."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        settings.MAIL_FOLDER.mkdir(exist_ok=True)
        for mail in email_messages:
            name = f"{timezone.now():%Y%m%d-%H%M%S}-{secrets.token_hex(4)}.txt"
            text = f"To: {mail.to[0]}\nSubject: {mail.subject}\n\n{mail.body}"
            (settings.MAIL_FOLDER / name).write_text(text)
        return len(email_messages)


def delete_files_for(address: str) -> None:
    for file in settings.MAIL_FOLDER.glob("*.txt"):
        if file.read_text().startswith(f"To: {address}\n"):
            file.unlink()
