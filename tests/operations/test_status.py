import json
import logging
import socket
from datetime import timedelta

from django.test import Client, override_settings
from django.utils import timezone

from jobs import actions
from jobs.models import Job, Worker
from teachset.operations import status
from teachset.operations.logs import JsonFormatter
from tests.services import sqlite_only
from tests.team import browser_of
from trainer import gpu


def waiting_on(now):
    return {queue.name: (queue.waiting, queue.without_worker) for queue in now.queues}


def test_a_job_with_no_worker_says_so_until_one_comes(team):
    team.owner.is_site_owner = True
    team.owner.save()
    Job.objects.create(kind="train", key="train:1", queues=["gpu", "cpu"])
    actions.record_presence("default@here", ["default"])
    actions.record_presence("gpu@there", ["gpu"])
    assert waiting_on(status.take()) == {"default": (0, 0), "cpu": (0, 0), "gpu": (1, 0)}
    assert "no worker" not in browser_of(team.owner).get("/status/").text

    Worker.objects.filter(name="gpu@there").update(seen_at=timezone.now() - timedelta(minutes=5))
    assert waiting_on(status.take()) == {"default": (0, 0), "cpu": (1, 1), "gpu": (0, 0)}
    page = browser_of(team.owner).get("/status/").text
    for said in ("No worker is running on the cpu queue", "no worker", "silent for 5", "CPU, "):
        assert said in page


@sqlite_only
def test_each_part_that_fails_gives_its_cause(database, monkeypatch):
    monkeypatch.setattr(status, "LEAST_FREE_BYTES", 2**60)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = "{}:{}".format(*unanswered.getsockname())
        with override_settings(REDIS_URL=f"redis://{address}", PREDICTOR_URL=f"http://{address}"):
            problems = " ".join(status.take().problems)
    for cause in ("Redis did not", "has only", "No tick", "predictor did not", "default queue"):
        assert cause in problems
    actions.note_tick()
    assert "No tick" not in " ".join(status.take().problems)


def test_a_gpu_worker_names_its_card(tmp_path, monkeypatch, request):
    stand_in = tmp_path / "nvidia-smi"
    stand_in.write_text('#!/bin/sh\n[ "$1" = -L ] && echo "GPU 0" || echo "A card, 8 MiB"\n')
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "7")
    gpu.gpu_in_use.cache_clear()
    request.addfinalizer(gpu.gpu_in_use.cache_clear)
    assert gpu.describe_device(["cpu", "gpu"]) == "GPU, A card, 8 MiB"
    assert gpu.describe_device(["cpu"]).startswith("CPU")


@sqlite_only
def test_metrics_are_off_without_a_token(database):
    assert Client().get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404


@sqlite_only
def test_a_request_is_logged_with_its_person_and_without_its_secret_link(team, caplog):
    caplog.handler.setFormatter(JsonFormatter())
    with caplog.at_level(logging.INFO, "teachset"):
        response = browser_of(team.owner).get("/account/confirm/SECRET/?SECRET")
    [line] = map(json.loads, caplog.text.splitlines())
    assert (line["route"], line["user"]) == ("/account/confirm/<token>/", team.owner.pk)
    assert line["request_id"] == response["X-Request-ID"]
    assert "SECRET" not in caplog.text
