"""Each request names its model, so the predictor needs no word of a switch."""

import json
import threading
from contextlib import suppress
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.crypto import salted_hmac

MOST_SECONDS = 60
_direct = build_opener(ProxyHandler({}))


class Answer(NamedTuple):
    output: str
    confidence: float
    truncated: bool


class Unavailable(ValidationError):
    def __init__(self, message: str) -> None:
        super().__init__(message, code="unavailable")


def authorization() -> str:
    """Derived, so that the secret itself never travels."""
    digest = salted_hmac("predictor", "", settings.PREDICTOR_SECRET, algorithm="sha256")
    return f"Bearer {digest.hexdigest()}"


def predict(model: str, inputs: list[str], n_best: int) -> list[list[Answer]]:
    found = _ask("predict", model=model, inputs=inputs, n_best=n_best)
    return [[Answer(*answer) for answer in answers] for answers in found]


def explain(model: str, input: str, output: str | None) -> dict[str, Any]:
    return dict(_ask("explain", model=model, input=input, output=output))


def warm_up(model: str) -> None:
    """Have it loaded before its first request, without waiting for that."""

    def load() -> None:
        with suppress(Unavailable):
            _ask("load", model=model)

    threading.Thread(target=load, daemon=True).start()


def ping() -> None:
    _ask("ping", seconds=2)


def _ask(verb: str, seconds: float = 2 * MOST_SECONDS, **body: Any) -> Any:
    if not settings.PREDICTOR_URL:
        raise Unavailable("No predictor is running. Use `start`, or set TEACHSET_PREDICTOR_URL.")
    headers = {"Authorization": authorization(), "Content-Type": "application/json"}
    try:
        request = Request(f"{settings.PREDICTOR_URL}/{verb}", json.dumps(body).encode(), headers)
        try:
            return _send(request, seconds)
        except ConnectionError:  # it died while answering, and the next one is about to start
            return _send(request, seconds)
    except HTTPError as error:
        with error:
            cause = error.read(1000).decode(errors="replace") if error.code < 500 else ""
        raise Unavailable(cause or "The predictor failed. Its log has the cause.") from None
    except (OSError, HTTPException, ValueError) as error:
        reason = getattr(error, "reason", error)
        raise Unavailable(f"The predictor did not answer: {reason}.") from None


def _send(request: Request, seconds: float) -> Any:
    with _direct.open(request, timeout=seconds) as response:
        return json.load(response)
