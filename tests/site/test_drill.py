"""One round of the drill on each set-up. Its evidence is then forged, for each check to notice."""

import copy
import json
import subprocess
import sys

import pytest

from benchmarks.faults import checks
from tests.processes import ROOT
from tests.services import drill_machine


def last_approved(site):
    return next(each for each in site["submissions"] if each["status"] == "approved")


def announce_again(site, records):
    records["announcements"].append({**records["announcements"][0], "id": "another"})


FORGERIES = [
    (checks.nothing_is_lost, lambda site, _: site["submissions"].pop()),
    (checks.nothing_is_lost, lambda site, _: last_approved(site).update(status="waiting")),
    (checks.nothing_is_lost, lambda site, _: site["examples"].extend(site["examples"])),
    (checks.everyone_is_paid_once, lambda site, _: site["transfers"].append(site["transfers"][0])),
    (checks.everyone_is_paid_once, lambda site, _: site["transfers"].pop()),
    (checks.the_ledger_balances, lambda site, _: site.update(spent="0.01")),
    (checks.the_ledger_balances, lambda _, records: records["payouts"].pop()),
    (checks.each_run_is_published_once, lambda site, _: site["runs"][0]["result"].pop("seconds")),
    (checks.each_run_is_published_once, announce_again),
]


@pytest.mark.parametrize("set_up", ["embedded", "production"])
def test_a_site_comes_through_every_fault(set_up, tmp_path):
    drill_machine(set_up)
    drill = ["-m", "benchmarks.faults", "--rounds=1", f"--only={set_up}", f"--out={tmp_path}"]
    status = subprocess.call([sys.executable, *drill], cwd=ROOT)
    assert status == 0, (tmp_path / set_up / "site.log").read_text()

    evidence = json.loads((tmp_path / set_up / "evidence.json").read_text())
    for check, forge in FORGERIES:
        forged = copy.deepcopy(evidence)
        forge(forged["site"], forged["records"])
        assert list(check(forged))
