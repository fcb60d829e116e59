import socket
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.db import transaction
from django.test import override_settings
from django.utils import timezone

from jobs import mail
from jobs.models import Mail
from teachset.outside import mailer, site_url
from tests.outbox import deliver, sent_mail


class MailServer:
    def __init__(self):
        self.received = []

    async def handle_DATA(self, server, session, envelope):
        if envelope.rcpt_tos == ["full@example.com"]:
            return "452 The mailbox is full"
        self.received.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def received(database):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = Controller(MailServer(), hostname="127.0.0.1", port=port)
    server.start()
    with override_settings(MAILERS={"default": mailer(f"smtp+plain://127.0.0.1:{port}")}):
        yield server.handler.received
    server.stop()


def test_a_mail_arrives_with_a_subject_of_one_line_and_is_not_kept(received):
    mail.send_later("contributor@example.com", "Über\r\nBcc: other@example.com", "Größe: 5")
    deliver()
    [message] = received
    assert (message["Subject"], message["Bcc"]) == ("Über Bcc: other@example.com", None)
    assert message.get_content().strip() == "Größe: 5"
    assert not Mail.objects.exists()


def test_a_refused_mail_holds_up_no_other_and_is_tried_again_until_it_is_hopeless(received):
    mail.send_later("full@example.com", "First", "")
    mail.send_later("contributor@example.com", "Second", "")
    deliver()
    assert [message["Subject"] for message in received] == ["Second"]
    for attempts in range(1, mail.MOST_ATTEMPTS):
        assert Mail.objects.get(due_at__gt=timezone.now()).attempts == attempts
        Mail.objects.update(due_at=timezone.now())
        deliver()
    assert not Mail.objects.exists()


def test_the_mail_of_a_transaction_that_fails_is_never_sent(database):
    with transaction.atomic():
        mail.send_later("contributor@example.com", "Undone", "")
        transaction.set_rollback(True)
    mail.send_later("contributor@example.com", "Done", "")
    assert [message.subject for message in sent_mail()] == ["Done"]


def test_without_a_mail_server_the_operator_finds_the_mail_in_a_folder(database, tmp_path):
    mail.send_later("contributor@example.com", "Hello", "https://example.com/" + "a" * 200)
    with override_settings(MAIL_FOLDER=tmp_path / "mail"):
        deliver()
    [file] = (tmp_path / "mail").iterdir()
    assert "https://example.com/" + "a" * 200 in file.read_text()


def test_a_mail_server_is_spoken_to_in_private_unless_the_address_says_otherwise():
    found = mailer("smtp://me%40example.com:p%2Fw@mail.example.com")["OPTIONS"]
    assert (found["username"], found["password"]) == ("me@example.com", "p/w")
    assert (found["port"], found["use_tls"]) == (587, True)


@pytest.mark.parametrize("url", ["example.com", "ftp://example.com", "smtp://example.com:port"])
def test_a_malformed_address_stops_the_site_and_names_its_variable(url):
    with pytest.raises(SystemExit, match="TEACHSET_MAIL_URL"):
        mailer(url)
    with pytest.raises(SystemExit, match="TEACHSET_URL"):
        site_url(url)
