"""A simulated person at either API. Plain `http.client`, since they share the server's cores."""

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.client import HTTPConnection
from itertools import cycle, repeat
from typing import Any
from urllib.parse import urlsplit

import requests

from benchmarks.data import label_studio, sites

ACCOUNTS_PER_SEAT = 20  # a newcomer may have 100 answers waiting, and nobody reviews here


@dataclass
class Cycle:
    input: str  # empty if a request failed
    next: float
    submit: float


@dataclass
class Person:
    connection: HTTPConnection
    credentials: Iterator[str]
    next_request: tuple[str, str]
    answer: Callable[[Any], tuple[str, str, object]]  # a task's input, and where to send what

    def cycle(self) -> Cycle:
        credential, start = next(self.credentials), time.perf_counter()
        task = self._ask(credential, *self.next_request)
        middle = time.perf_counter()
        text, path, body = self.answer(task) if task else ("", "", None)
        is_stored = task and self._ask(credential, "POST", path, body)
        return Cycle(text if is_stored else "", middle - start, time.perf_counter() - middle)

    def _ask(self, credential: str, method: str, path: str, body: object = None) -> Any:
        headers = {"Authorization": credential, "Content-Type": "application/json"}
        self.connection.request(method, path, body and json.dumps(body).encode(), headers)
        response = self.connection.getresponse()
        content = response.read()
        return json.loads(content) if response.status in (200, 201) else None


def on_teachset(address: str, slug: str, seat: int) -> Person:
    return Person(
        HTTPConnection(urlsplit(address).netloc),
        _accounts(slug, "contributor", seat),
        ("POST", f"/api/v1/datasets/{slug}/tasks/next"),
        lambda task: (task["input"], f"/api/v1/assignments/{task['id']}/submit", {"output": "x"}),
    )


def reviewing(address: str, slug: str, seat: int) -> Person:
    body = {"decision": "approve"}
    return Person(
        HTTPConnection(urlsplit(address).netloc),
        _accounts(slug, "reviewer", seat),
        ("POST", f"/api/v1/datasets/{slug}/reviews/next"),
        lambda task: (task["input"], f"/api/v1/assignments/{task['id']}/review", body),
    )


def _accounts(slug: str, role: str, seat: int) -> Iterator[str]:
    from accounts.actions import issue_token
    from curation.actions.members import add_member
    from curation.models import Dataset

    dataset = Dataset.objects.get(slug=slug)
    names = (f"simulated-{role}-{seat}-{n}@example.com" for n in range(ACCOUNTS_PER_SEAT))
    members = (add_member(dataset, name, role) for name in names)
    return cycle([f"Bearer {issue_token(member.user)[1]}" for member in members])


def on_label_studio(studio: label_studio.LabelStudio, seat: int) -> Person:
    token = sign_up(studio, str(seat)).get(f"{studio.address}/api/current-user/token").json()
    body = label_studio.annotation("x")
    return Person(
        HTTPConnection(urlsplit(studio.address).netloc),
        repeat(f"Token {token['token']}"),
        ("GET", f"/api/projects/{studio.project}/next/"),
        lambda task: (task["data"]["input"], f"/api/tasks/{task['id']}/annotations/", body),
    )


def sign_up(studio: label_studio.LabelStudio, name: str) -> requests.Session:
    session, page = sites.checked_session(), f"{studio.address}/user/signup/"
    form = {"email": f"simulated-{name}@example.com", "password": label_studio.PASSWORD}
    session.post(page, data={**form, "csrfmiddlewaretoken": session.get(page).cookies["csrftoken"]})
    return session
