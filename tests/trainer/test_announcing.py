"""Word of a run by mail and webhook. Nothing here connects to anything but its own receiver."""

import hmac
import json
import socket
import threading
from base64 import b64decode, b64encode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import ip_address

import pytest
from django.test import override_settings
from django.utils import timezone

from jobs.actions import cancel
from jobs.models import Mail
from tests.services import sqlite_only
from tests.team import Api, browser_of, work_off
from trainer.actions import request_run
from trainer.models import Delivery
from trainer.publishing import outbound, webhooks
from trainer.publishing.actions import announce_runs, ping_webhook, set_publication


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append((self.path, self.headers, body))
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def do_GET(self):
        self.server.received.append((self.path, self.headers, b""))

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with HTTPServer(("127.0.0.1", 0), Handler) as server, override_settings(PRIVATE_WEBHOOKS=True):
        server.received, server.status = [], 204
        server.url = f"http://127.0.0.1:{server.server_port}/hook?key=1"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def deliver():
    """All that waits, without the pause."""
    announce_runs()
    Delivery.objects.exclude(due_at=None).update(due_at=timezone.now())
    webhooks.start_delivering()
    work_off()
    return Delivery.objects.order_by("id").last()


def resolve_to(monkeypatch, *addresses):
    found = [(0, 0, 0, "", (address, 80)) for address in addresses]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)


def test_a_finished_run_is_announced_once_by_mail_and_by_a_signed_webhook(models, receiver):
    secret = models.call("PATCH", "publication", {"webhook_url": receiver.url})["webhook_secret"]
    cancel(request_run(models.dataset).job)
    run = models.weak()
    assert deliver().is_delivered
    deliver()

    [(path, headers, body)] = receiver.received
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    digest = hmac.digest(b64decode(secret.removeprefix("whsec_")), signed, "sha256")
    assert (path, headers["webhook-signature"]) == (
        "/hook?key=1",
        f"v1,{b64encode(digest).decode()}",
    )
    message = json.loads(body)
    assert (message["type"], message["data"]["test"]) == ("run.finished", run.result["test"])
    [mail] = Mail.objects.all()
    assert (mail.address, mail.subject) == ("owner@example.com", "Run 2 of roman finished")
    assert "test accuracy" in mail.body


@sqlite_only
def test_a_failed_run_is_announced_with_its_cause(models, receiver):
    set_publication(models.dataset, webhook_url=receiver.url, mail="failed")
    models.weak()
    with override_settings(JOB_HANDLERS={"train": "no.such.handler"}):
        error = models.train().job.error
    deliver()
    message = json.loads(receiver.received[1][2])
    assert (message["type"], message["data"]["error"]) == ("run.failed", error)
    [mail] = Mail.objects.all()
    assert (mail.subject, mail.body.splitlines()[0]) == ("Run 2 of roman failed", error)


@sqlite_only
def test_a_message_is_tried_again_under_one_id_and_in_the_end_given_up(team, receiver):
    set_publication(team.dataset, webhook_url=receiver.url)
    receiver.status = 500
    ping_webhook(team.dataset)
    assert deliver().due_at > timezone.now()
    page = browser_of(team.owner).get("/d/roman/settings/publishing/").text
    assert "It answered 500" in page
    assert "/d/roman/export/" in page  # an owner's tabs
    receiver.status = 200
    assert deliver().is_delivered
    assert len({headers["webhook-id"] for _, headers, _ in receiver.received}) == 1

    receiver.status, receiver.received = 302, []
    ping_webhook(team.dataset)
    *_, last = (deliver() for _ in range(webhooks.MOST_ATTEMPTS + 1))
    assert (last.is_delivered, last.due_at) == (False, None)
    assert [path for path, *_ in receiver.received] == ["/hook?key=1"] * webhooks.MOST_ATTEMPTS


@sqlite_only
def test_a_private_address_is_refused_also_behind_a_name(team, receiver, monkeypatch):
    with override_settings(PRIVATE_WEBHOOKS=False):
        for url in (receiver.url, "ftp://example.com", "http://a:b@example.com", "http://[", "x"):
            Api(team.owner)("PATCH", "datasets/roman/publication", {"webhook_url": url}, expect=400)
        set_publication(team.dataset, webhook_url=f"http://hook.invalid:{receiver.server_port}")
        resolve_to(monkeypatch, "127.0.0.1")
        ping_webhook(team.dataset)
        assert deliver().outcome == outbound.PRIVATE
    assert receiver.received == []


def test_only_public_addresses_pass_the_guard(monkeypatch):
    """Nothing is connected to."""
    private = """
        0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.0.1 172.16.0.1 192.168.0.1 224.0.0.1 :: ::1
        fd00::1 fe80::1 ff0e::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::
    """.split()  # noqa: SIM905
    assert not [text for text in private if outbound.is_allowed(ip_address(text))]
    resolve_to(monkeypatch, *private, "11.0.0.1", "2a00::1")
    assert outbound.allowed_addresses("hook.invalid", 80) == ["11.0.0.1", "2a00::1"]


def test_a_receiver_that_never_finishes_its_answer_is_hung_up_on(monkeypatch):
    def drip():
        with listener.accept()[0] as stream, suppress(OSError):
            while not over.wait(0.02):
                stream.send(b"H")

    over = threading.Event()
    monkeypatch.setattr(outbound, "SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip).start()
        with override_settings(PRIVATE_WEBHOOKS=True), pytest.raises(TimeoutError, match="within"):
            outbound.post(f"http://127.0.0.1:{listener.getsockname()[1]}", b"", {})
        over.set()
