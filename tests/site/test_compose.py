"""The compose files: what they say, and that what they say works."""

import io
import json
import re
import tomllib
import zipfile

import pytest
import requests
from axes.models import AccessAttempt
from playwright.sync_api import expect
from prometheus_client.parser import text_string_to_metric_families

from accounts.actions import issue_token
from accounts.models import User
from jobs.models import SCHEDULER, Job, present_workers, served_queues
from tests.conftest import postgres_database
from tests.containers import (
    PASSWORDS,
    PRIVATE_ADDRESS,
    Containers,
    compose_config,
    new_dotenv,
    services_of,
)
from tests.nginx import Nginx
from tests.processes import ROOT, Site, eventually
from tests.site.test_workbench import check_layout
from tests.team import roman_rows
from trainer.models import Run

BASE = ["docker-compose.yml"]
OPENED = [*BASE, "docker-compose.remote.yml"]
REMOTE = ["docker-compose.worker.yml"]
PASSWORD, METRICS_TOKEN = "a long pass phrase", "0123456789abcdef" * 2


def published(services):
    return {
        (name, port["host_ip"], port["target"])
        for name, service in services.items()
        for port in service.get("ports", [])
    }


def test_only_the_web_port_is_published_and_the_override_opens_only_a_private_address():
    dotenv = new_dotenv(PRIVATE_ADDRESS=PRIVATE_ADDRESS)
    assert "gpu-worker" not in services_of(BASE, dotenv)
    assert published(services_of(BASE, dotenv, "--profile=gpu")) == {("web", "127.0.0.1", 8000)}
    opened = services_of(OPENED, dotenv, "--profile=gpu")
    assert published(opened) == {
        ("web", "127.0.0.1", 8000),
        ("postgres", PRIVATE_ADDRESS, 5432),
        ("redis", PRIVATE_ADDRESS, 6379),
        ("storage", PRIVATE_ADDRESS, 8333),
    }
    for name, service in (opened | services_of(REMOTE, dotenv)).items():
        assert service["volumes"]
        assert name == "migrate" or service["healthcheck"]["test"]
        assert "build" not in service or service["environment"]["TEACHSET_STORAGE_URL"]
    assert re.search(r"^USER teachset$", (ROOT / "Dockerfile").read_text(), re.MULTILINE)


@pytest.mark.parametrize("name", [*PASSWORDS, "PRIVATE_ADDRESS"])
def test_there_is_no_default_password_or_address(name):
    done = compose_config(OPENED, new_dotenv(**{"PRIVATE_ADDRESS": PRIVATE_ADDRESS, name: ""}))
    assert done.returncode != 0
    assert name in done.stderr


def test_every_setting_is_documented_and_reaches_the_containers():
    source = (ROOT / "teachset/settings.py").read_text()
    read = set(re.findall(r"\"(TEACHSET_\w+|DATABASE_URL|REDIS_URL)\"", source))
    read |= {f"TEACHSET_OPENID_{name}" for name in ("URL", "CLIENT_ID", "SECRET", "NAME")}
    given = services_of(BASE, new_dotenv(**dict.fromkeys(read, "1")))["web"]["environment"]
    assert {name for name, value in given.items() if value} == read
    guide = (ROOT / "docs/operations.md").read_text()
    assert {name for name in read if f"`{name}`" not in guide} == set()


def test_the_image_is_built_from_all_that_the_wheel_holds():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    let_in = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    assert set(wheel["targets"]["wheel"]["only-include"]) <= set(let_in)


class Deployment:
    def __init__(self, site, database_url):
        self.site, self.containers = site, Containers(site, database_url)
        self.dotenv = new_dotenv(
            PRIVATE_ADDRESS=PRIVATE_ADDRESS,
            TEACHSET_PROXIES="127.0.0.1",
            TEACHSET_METRICS_TOKEN=METRICS_TOKEN,
        )
        self.api = requests.Session()

    def configure(self, files, sub_path):
        self.nginx = Nginx(self.site, f"http://{self.containers.addresses['web']}:8000", sub_path)
        self.url = self.dotenv["TEACHSET_URL"] = self.nginx.url
        self.containers.services = services_of(files, self.dotenv, "--profile=gpu")

    def migrate(self):
        self.containers.up("migrate")
        assert self.containers.running["migrate"].wait() == 0

    def ask(self, method, path, session=None, **options):
        options["verify"] = self.nginx.certificate
        return (session or self.api).request(method, f"{self.url}/{path}", **options)

    def call(self, method, path, **options):
        response = self.ask(method, f"api/v1/{path}", **options)
        assert response.ok, response.text
        return response

    def post_form(self, path, session, headers=None, **fields):
        token = re.search(r'token" value="(\w+)', self.ask("GET", path, session).text)[1]
        headers = {"Origin": re.match(r"https://[^/]+", self.url)[0], **(headers or {})}
        fields["csrfmiddlewaretoken"] = token
        return self.ask("POST", path, session, data=fields, headers=headers)

    def log_of(self, name):
        return [json.loads(line) for line in self.containers.running[name].log.open()]

    def metrics(self):
        text = self.ask("GET", "metrics", requests, headers=bearer(METRICS_TOKEN)).text
        return {
            (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
            for family in text_string_to_metric_families(text)
            for sample in family.samples
        }


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture
def deployment(tmp_path):
    for database_url in postgres_database("template0"):
        with Site(tmp_path, {}) as site:
            yield Deployment(site, database_url)


def test_a_site_starts_on_one_machine_and_then_rents_another(deployment, new_page):
    """One story, since starting the processes is most of the cost."""
    start_on_one_machine(deployment)
    upload = become_owner_and_upload(deployment)
    open_to_a_private_network_on_a_sub_path(deployment)
    deployment.call("POST", f"datasets/roman/imports/{upload}/start", json={})
    eventually(Job.objects.filter(kind="import", state="done").exists)
    page = see_a_run_wait_for_a_worker(deployment, new_page)
    train_on_another_machine(deployment, page)
    answer_a_task(deployment, page)
    count_failed_sign_ins_by_the_visitors_address(deployment)
    back_up_from_the_bucket(deployment)


def start_on_one_machine(deployment):
    containers = deployment.containers
    deployment.configure(BASE, sub_path="")
    containers.up("redis")
    containers.wait_for("redis")
    deployment.migrate()
    names = ("web", "worker", "cpu-worker", "gpu-worker", "beat", "predictor")
    assert not containers.is_healthy("beat")
    containers.up(*names)
    eventually(lambda: served_queues() == {"default", "cpu", "gpu"})
    eventually(present_workers().filter(name=SCHEDULER).exists)
    for name in names:
        containers.wait_for(name)


def become_owner_and_upload(deployment):
    link = deployment.log_of("web")[0]["message"].split()[-1]
    assert link.startswith(f"{deployment.url}/setup/?code=")
    browser, code = requests.Session(), link.partition("=")[2]
    home = deployment.post_form(
        "setup/", browser, code=code, email="owner@example.com", password=PASSWORD
    )
    assert home.url == f"{deployment.url}/"
    assert {cookie.secure for cookie in browser.cookies} == {True}
    assert "Everything works" in deployment.ask("GET", "status/", browser).text

    deployment.api.headers.update(bearer(issue_token(User.objects.get())[1]))
    deployment.call("POST", "datasets", json={"name": "roman"})
    plan = {"effort": "quick", "after_changes": 0, "most_relabels": 0}
    deployment.call("PATCH", "datasets/roman/plan", json=plan)
    rows = [*roman_rows(60, 10), {"input": "4000"}]
    file = {"file": ("a.jsonl", "\n".join(map(json.dumps, rows)) + "\n" * 2**21)}  # past 1 MB
    sent = deployment.call("POST", "datasets/roman/imports", files=file, data={"start": False})
    return sent.json()["id"]


def open_to_a_private_network_on_a_sub_path(deployment):
    containers = deployment.containers
    names = ("web", "worker", "beat", "predictor")
    assert set(containers.stop(*names, "cpu-worker", "gpu-worker")) == {0}
    assert served_queues() == set()
    deployment.configure(OPENED, sub_path="/tools/teachset")
    containers.up("storage")
    containers.wait_for("storage")
    assert requests.get(f"http://{containers.addresses['storage']}:8333/").status_code == 403
    deployment.migrate()  # which brings the upload into the bucket
    containers.share_volumes = False
    containers.up(*names)
    eventually(lambda: deployment.ask("GET", "healthz").ok)


def see_a_run_wait_for_a_worker(deployment, new_page):
    deployment.call("POST", "datasets/roman/runs", json={})
    page = new_page(f"{deployment.url}/status/")
    page.get_by_label("E-mail").fill("owner@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_text("No worker is running on the cpu queue.")).to_be_visible()
    assert page.url == f"{deployment.url}/status/"
    cookies = {(each["path"], each["secure"]) for each in page.context.cookies()}
    assert cookies == {("/tools/teachset/", True)}
    assert deployment.metrics()["teachset_queue_without_worker", "cpu"] == 1
    page.set_viewport_size({"width": 390, "height": 800})
    check_layout(page)
    return page


def train_on_another_machine(deployment, page):
    containers = deployment.containers
    containers.services |= services_of(REMOTE, deployment.dotenv)
    containers.up("remote-worker")
    run = eventually(Run.objects.filter(is_announced=True).first)
    assert (run.job.state, run.job.pid) == ("done", containers.running["remote-worker"].pid)
    expect(page.get_by_text("Everything works.")).to_be_visible()
    expect(page.get_by_role("row").filter(has_text="gpu@")).to_contain_text(re.compile("[CG]PU, "))
    done = {"message": "Job done", "job": run.job_id, "kind": "train"}
    assert any(done.items() <= line.items() for line in deployment.log_of("remote-worker"))

    answer = deployment.call("POST", "datasets/roman/predict", json={"inputs": ["1193"]}).json()
    assert re.fullmatch("[MDCLXVI]+", answer["predictions"][0]["output"])
    model = deployment.call("GET", "datasets/roman/runs/1/model").content
    assert any(name.endswith(".safetensors") for name in names_in(model))
    deployment.call("GET", "datasets/roman/runs/1/insight")
    folders = [containers.data(name) / "files" for name in containers.running]
    assert not any(folder.exists() for folder in folders)

    mails = containers.data("worker") / "mail"
    text = eventually(lambda: "".join(file.read_text() for file in mails.glob("*")))
    assert f"{deployment.url}/d/roman/runs/1/" in text


def answer_a_task(deployment, page):
    page.goto(f"{deployment.url}/d/roman/work/")
    page.get_by_label("Output").fill("MMMM")
    page.keyboard.press("Enter")
    expect(page.get_by_text("4000 → MMMM")).to_be_visible()
    listed = deployment.call("GET", "datasets/roman/examples?limit=1").json()
    assert listed["next"].startswith(f"{deployment.url}/api/v1/")
    assert deployment.call("GET", "schema").json()["servers"] == [{"url": "/tools/teachset"}]


class FromElsewhere(requests.adapters.HTTPAdapter):
    def init_poolmanager(self, *arguments, **options):
        super().init_poolmanager(*arguments, source_address=("127.0.0.9", 0), **options)


def count_failed_sign_ins_by_the_visitors_address(deployment):
    visitor, forged = requests.Session(), {"X-Forwarded-For": "192.0.2.7"}
    visitor.mount("https://", FromElsewhere())
    refused = deployment.post_form("sign-in/", visitor, forged, username="a@b.co", password="no")
    assert AccessAttempt.objects.get().ip_address == "127.0.0.9"
    lines = {line.get("request_id"): line for line in deployment.log_of("web")}
    line = lines[refused.headers["X-Request-ID"]]
    assert (line["route"], line["status"], line["address"]) == ("/sign-in/", 200, "127.0.0.9")

    for _ in range(20):  # on new connections, which either process may take
        assert deployment.ask("GET", "metrics", requests).status_code == 403
    assert deployment.metrics()["teachset_requests_total", "GET", "/metrics", "403"] == 20


def back_up_from_the_bucket(deployment):
    done = deployment.containers.run("web", ["teachset", "backup", "-"], check=True)
    run = Run.objects.get()
    assert f"files/{run.record}/answers.json" in names_in(done.stdout)


def names_in(packed):
    return zipfile.ZipFile(io.BytesIO(packed)).namelist()
