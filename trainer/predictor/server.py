"""The predictor's WSGI application. `client` is its only caller, and has checked the inputs."""

import json
import re
from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.utils.crypto import constant_time_compare

from trainer.engine.errors import EngineError
from trainer.predictor.client import authorization
from trainer.predictor.shelf import Loaded, loaded

VERBS: dict[str, Callable[..., Any]] = {
    "/load": lambda model: None,
    "/predict": Loaded.predict,
    "/explain": Loaded.explain,
}


def application(request: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
    status, text = _respond(request)
    body = text.encode()
    kind = "application/json" if status == HTTPStatus.OK else "text/plain; charset=utf-8"
    headers = [("Content-Type", kind), ("Content-Length", str(len(body)))]
    start_response(f"{status.value} {status.phrase}", headers)
    return [body]


def _respond(request: WSGIEnvironment) -> tuple[HTTPStatus, str]:
    if request["PATH_INFO"] == "/healthz":
        return HTTPStatus.OK, '"ok"'
    if not constant_time_compare(request.get("HTTP_AUTHORIZATION", ""), authorization()):
        cause = "The predictor has another secret. Give both the same TEACHSET_PREDICTOR_SECRET."
        return HTTPStatus.UNAUTHORIZED, cause
    verb = VERBS.get(request["PATH_INFO"])
    body = json.loads(request["wsgi.input"].read(int(request["CONTENT_LENGTH"])))
    if request["PATH_INFO"] == "/ping":  # unlike /healthz, it shows that the secret is right
        return HTTPStatus.OK, '"ok"'
    if not verb or not re.fullmatch(r"models/[\w-]+", name := body.pop("model")):
        return HTTPStatus.NOT_FOUND, "The predictor does not know this request."
    try:
        return HTTPStatus.OK, json.dumps(verb(loaded(name), **body))
    except EngineError as error:
        return HTTPStatus.UNPROCESSABLE_ENTITY, str(error)
