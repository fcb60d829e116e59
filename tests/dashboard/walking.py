"""Finding every route, and visiting one without leaving a trace."""

import json
import re
from dataclasses import dataclass

from django.db import transaction
from django.test import Client
from django.urls import get_resolver

from tests.team import Api, browser_of

METHODS = ("get", "post", "put", "patch", "delete")
BODY = {"name": "new", "input": "I", "output": "I", "reason": "Because", "decision": "approve"}


def every_route(patterns=None, prefix="/"):
    """Each as the table writes it, and whether it is under a dataset."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        path = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from every_route(pattern.url_patterns, path)
            continue
        view = getattr(pattern.callback, "cls", None)
        methods = [method.upper() for method in METHODS if hasattr(view, method)]
        rest = path.rpartition("<slug:slug>")[2].removeprefix("/api/v1" if methods else "")
        rest = re.sub(r"<int:\w+>", "1", rest)
        rest = re.sub(r"<(?:\w+:)?(\w+)>", lambda part: part[1].upper(), rest)
        yield from ((f"{kind}:{rest}", "<slug:slug>" in path) for kind in methods or ["page"])


@dataclass
class Visit:
    request: str
    status: int
    headers: dict
    text: str

    @property
    def is_refused(self):
        to_sign_in = self.headers.get("Location", "").startswith("/sign-in/?next=")
        return to_sign_in or self.status in (401, 403, 404)


class Visitor:
    def __init__(self, user):
        self.browser, self.api = (browser_of(user), Api(user).client) if user else [Client()] * 2

    def visit(self, route, slug=None):
        """A page is both read and posted to."""
        kind, path = route.split(":")
        if kind == "page":
            path = f"/d/{slug}{path}?with=1" if slug else path
            read = self._ask(self.browser, "get", path)
            visits = [read, self._ask(self.browser, "post", path, data={"id": 1})]
            return [visit for visit in visits if visit.status != 405]
        path = f"/api/v1/datasets/{slug}{path}" if slug else f"/api/v1{path}"
        body = {"data": json.dumps(BODY), "content_type": "application/json"}
        return [self._ask(self.api, kind.lower(), path, **({} if kind == "GET" else body))]

    def _ask(self, client, method, path, **body):
        cookies = client.cookies.output(header="")
        with transaction.atomic():
            response = getattr(client, method)(path, **body)
            text = response.getvalue().decode(errors="replace")
            transaction.set_rollback(True)
        client.cookies.clear()
        client.cookies.load(cookies)
        return Visit(f"{method} {path}", response.status_code, dict(response.headers), text)
