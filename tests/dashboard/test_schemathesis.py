"""Requests that Schemathesis makes up from our schema, sent to the app in this process.

For a longer run: FUZZ_EXAMPLES=100 pytest tests/dashboard/test_schemathesis.py
"""

import itertools
import os
import re

import requests
import schemathesis
from django.db import transaction
from django.test import Client
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.team import Api

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "4"))  # for each operation


def real_path(scene, template):
    path = re.sub(r"{(code|key|name)}", lambda part: part[1].upper(), template)
    path = re.sub(r"{\w+}", "1", path.replace("{slug}", "roman"))
    is_review = path.endswith(("1/review", "1/undo")) and "assignments" in path
    return scene.fill(path, **{"assignments": scene.review.pk} if is_review else {})


def user_for(team, path):
    if re.search(r"assignments/.*/(review|undo)$", path):
        return team.reviewer
    return team.contributor if re.search("/(assignments|submissions)/", path) else team.owner


def crashes_of(scene, operation):
    client, crashes = Api(user_for(scene.team, operation.path)).client, {}
    client.raise_request_exception = False
    is_real = itertools.cycle([True, True, True, False])  # made-up addresses seldom pass the 404
    cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(cases)
    def send(case):
        parts = case.as_transport_kwargs(base_url="http://testserver")
        if next(is_real):
            parts["url"] = f"http://testserver{real_path(scene, operation.path)}"
        request = requests.Request(**parts).prepare()
        kind = request.headers.get("Content-Type", "")
        with transaction.atomic():  # nothing stays, so no job is ever done and no webhook called
            response = client.generic(request.method, request.path_url, request.body or "", kind)
            response.getvalue()
            transaction.set_rollback(True)
        if response.status_code == 500:
            cause = repr(response.exc_info[1])[:200]
            crashes[cause[:40]] = (
                f"{request.method} {request.path_url} {request.body!r:.300}: {cause}"
            )

    send()
    return crashes.values()


def test_no_made_up_request_gets_a_500(scene):
    schema = schemathesis.openapi.from_dict(Client().get("/api/v1/schema").json())
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 100
    crashes = [crash for operation in operations for crash in crashes_of(scene, operation)]
    assert not crashes, "\n".join(crashes)
