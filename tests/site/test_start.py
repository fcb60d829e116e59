import json
import os
import re
import signal

import psutil
import requests

from accounts.models import User
from curation.models import Dataset
from curation.queries.examples import suspects_of
from labeling.queries.backlog import workload_of
from teachset.sample.install import WRONG_LABELS
from teachset.sample.roman import to_roman
from tests.processes import ROOT, Site, eventually
from tests.services import sqlite_only
from tests.team import roman_rows, write_jsonl
from trainer.models import Run

pytestmark = sqlite_only


def test_start_needs_nothing_and_ctrl_c_leaves_nothing(database, tmp_path):
    with Site(tmp_path, {"TEACHSET_HOME": "new home"}) as site:
        site.start()
        assert requests.get(f"{site.address}/healthz").status_code == 200
        assert requests.get(site.address).url.endswith("/setup/")
        assert "/setup/?code=" in site.said
        assert "Traceback" not in requests.get(f"{site.address}/nowhere").text
        assert (tmp_path / "new home" / "secret-key").stat().st_mode & 0o077 == 0
        assert "already running" in site.run("start", check=False).stderr

        family = site.server.children(recursive=True)
        os.killpg(site.server.pid, signal.SIGINT)
        assert site.server.wait() == 0
        assert len(family) >= 5
        assert not [process for process in family if process.is_running()]


def test_the_demo_finds_its_own_wrong_labels_even_if_stopped_in_between(site):
    site.start("demo")
    assert len(re.findall(r"@demo\.invalid +\w{4}-", site.said)) == 3
    assert all("(simulated)" in str(user) for user in User.objects.all())
    eventually(Run.objects.exclude(curve=[]).exists)
    family = site.server.children(recursive=True)
    os.killpg(site.server.pid, signal.SIGINT)
    site.server.wait()
    assert not psutil.wait_procs(family, timeout=0)[1]

    site.start("demo")
    run = eventually(Run.objects.filter(result__isnull=False).first)
    assert (run.number, Dataset.objects.count()) == (1, 2)
    assert run.result["test"]["accuracy"] > 0.95
    worst = suspects_of(run.dataset)[:WRONG_LABELS]
    assert sum(each.output != to_roman(int(each.input)) for each in worst) >= WRONG_LABELS - 3
    assert workload_of(run.dataset).relabels > 0
    assert workload_of(Dataset.objects.get(kind="rewrites")).tasks == 5


def test_the_script_in_the_api_guide_goes_from_upload_to_accuracy(team, site, tmp_path):
    script = re.search(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)[1]
    (tmp_path / "script.py").write_text(script)
    write_jsonl(tmp_path / "pairs.jsonl", roman_rows(400, 30))
    _, owner = site.add_user("scripter", "roman", "owner")
    site.start()
    site.environment["TEACHSET_URL"] = site.address
    site.environment["TEACHSET_TOKEN"] = owner.headers["Authorization"].split()[1]
    script = site.python("script.py")
    assert script.wait() == 0
    test = json.loads(script.log.read_text())
    assert test["n"] == 30
    assert test["accuracy"] > 0.8
