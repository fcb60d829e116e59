"""Simulated people at the API. Each repeats a request until it is answered, and takes notes."""

import json
import random
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from typing import Any

import requests

from benchmarks.faults.machine import wait_for

SLUG = "drill"
DATASET = f"datasets/{SLUG}"
THINKING_SECONDS = 0.8
MISTAKES = 0.15
IMPORTED_AT_ONCE = 15


def right_answer(input: str) -> str:
    return input[::-1]


@dataclass
class Records:
    """What the site has acknowledged or announced, as its clients wrote it down."""

    answers: list[Any] = field(default_factory=list)
    reviews: list[Any] = field(default_factory=list)
    imports: list[Any] = field(default_factory=list)
    payouts: list[Any] = field(default_factory=list)
    runs: list[Any] = field(default_factory=list)  # each outcome that the owner saw
    announcements: list[Any] = field(default_factory=list)
    surprises: list[str] = field(default_factory=list)
    replies: Counter[str] = field(default_factory=Counter)

    def sizes(self) -> dict[str, int]:
        kinds = ("answers", "reviews", "imports", "payouts", "runs", "announcements")
        return {kind: len(getattr(self, kind)) for kind in kinds}


class Person:
    is_writing = threading.Event()  # someone has just sent an answer or a decision

    def __init__(self, email: str, token: str, address: str, records: Records) -> None:
        self.email, self._address, self._records = email, address, records
        self._headers = {"Authorization": f"Bearer {token}"}

    def call(self, method: str, path: str, *, may_conflict: bool = False, **options: Any) -> Any:
        url = path if "://" in path else f"{self._address}/api/v1/{path}"
        options |= {"headers": self._headers, "timeout": 30}

        def ask() -> list[requests.Response]:
            status = "none"
            with suppress(requests.RequestException):
                reply = requests.request(method, url, **options)
                status = str(reply.status_code)
            self._records.replies[status] += 1
            if status in ("none", "503"):
                return []
            if not (reply.ok or (may_conflict and status == "409")):
                self._records.surprises.append(f"{method} {path}: {status} {reply.text}")
            return [] if status == "500" else [reply]

        [reply] = wait_for(f"an answer to {method} {path}", ask, pause=0.3)
        return reply.json() if reply.ok and reply.content else None

    def listed(self, path: str) -> Iterator[Any]:
        page = {"next": f"{path}?limit=1000"}
        while page["next"]:
            page = self.call("GET", page["next"])
            yield from page["results"]

    def answer(self) -> None:
        if task := self.call("POST", f"{DATASET}/tasks/next"):
            slip = str(random.randrange(10**6)) if random.random() < MISTAKES else ""
            output = right_answer(task["input"]) + slip
            self._hand_in(self._records.answers, task, "submit", {"output": output})

    def review(self) -> None:
        if task := self.call("POST", f"{DATASET}/reviews/next"):
            is_right = task["output"] == right_answer(task["input"])
            body = {"decision": "approve" if is_right else "reject", "reason": "Read it backwards."}
            self._hand_in(self._records.reviews, task, "review", body)

    def _hand_in(self, notes: list[Any], task: Any, verb: str, body: dict[str, str]) -> None:
        self.is_writing.set()
        if self.call("POST", f"assignments/{task['id']}/{verb}", json=body):
            notes.append({**task, **body, "person": self.email})


class Owner(Person):
    _numbers = count(10_000, 7)

    def add_inputs(self) -> None:
        """Most are for the test split, which keeps the runs short."""
        inputs = [str(next(self._numbers)) for _ in range(IMPORTED_AT_ONCE)]
        rows = [f"{text},{'test' if random.random() < 0.97 else 'train'}" for text in inputs]
        files = {"file": ("inputs.csv", "\n".join(["input,split", *rows]))}
        upload = self._start("imports", files=files)
        self._follow(f"imports/{upload['id']}")
        self._records.imports.append(inputs)

    def train(self) -> None:
        run = self._start("runs", json={"seed": random.randrange(10**6)})
        self._records.runs.append(self._follow(f"runs/{run['number']}"))

    def pay_out(self) -> None:
        choices = {"minimum": "0.01", "without_details": True}
        preview = self.call("GET", f"{DATASET}/payouts/preview", params=choices)
        if preview["lines"]:
            body = {"through": preview["through"], **choices}
            payout = self.call("POST", f"{DATASET}/payouts", json=body)
            path = f"{DATASET}/payouts/{payout['id']}/lines"
            lines = list(self.listed(path))
            self.call("POST", path, json={"results": {line["reference"]: "paid" for line in lines}})
            self._records.payouts += lines

    def _start(self, path: str, **options: Any) -> Any:
        """When the reply to a request was lost, its job is in the way of the repetition."""
        start = lambda: self.call("POST", f"{DATASET}/{path}", may_conflict=True, **options)  # noqa: E731
        return wait_for(f"earlier {path} to end", start, pause=1)

    def _follow(self, path: str) -> Any:
        def ended() -> Any:
            work = self.call("GET", f"{DATASET}/{path}")
            return None if work["job"]["state"] in ("queued", "running") else work

        work = wait_for(f"{path} to end", ended, pause=0.5)
        if work["job"]["state"] != "done":
            self._records.surprises.append(f"{path}: {work['job']}")
        return work


def keep_doing(move: Callable[[], None], pause: float, over: threading.Event) -> None:
    while not over.wait(random.uniform(0, 2 * pause)):
        move()


def listen_for_webhooks(records: Records) -> str:
    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            with suppress(ValueError, ConnectionError):  # its sender was killed meanwhile
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                records.announcements.append({"id": self.headers["webhook-id"], **body["data"]})
                self.send_response_only(204)
                self.end_headers()

    server = HTTPServer(("127.0.0.1", 0), Receiver)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"
