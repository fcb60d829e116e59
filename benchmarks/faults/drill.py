"""The drill on one set-up. `python -m benchmarks.faults` runs it, in namespaces of its own."""

import json
import os
import random
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import django

from benchmarks.commands import MANAGE
from benchmarks.faults import crowd, set_ups
from benchmarks.faults.checks import CHECKS
from benchmarks.faults.crowd import DATASET, SLUG, Owner, Person, Records
from benchmarks.faults.machine import Machine, Stuck, wait_for

ROLES = {"contributor": 3, "reviewer": 3, "owner": 1}
LONGEST_GAP_SECONDS = 2  # between two faults, so that many meet a site that is still recovering


class Drill:
    def __init__(self, machine: Machine, set_up: str) -> None:
        self.machine, self.set_up, self.records = machine, set_up, Records()
        self.faults: Counter[str] = Counter()
        self.recoveries: list[float] = []
        set_ups.prepare(machine, set_up)
        os.environ["DJANGO_SETTINGS_MODULE"] = "teachset.settings"
        django.setup()
        tokens = _install(machine.disk, crowd.listen_for_webhooks(self.records))
        address = set_ups.start_site(machine, set_up)
        self.people = [Person(*each, address, self.records) for each in tokens.items()]
        self.owner = Owner(*tokens.popitem(), address, self.records)

    def run(self, rounds: int) -> None:
        labeling = [p.answer if "contributor" in p.email else p.review for p in self.people[:-1]]
        moves = dict.fromkeys(labeling, crowd.THINKING_SECONDS)  # each with its usual pause
        moves |= {self.owner.add_inputs: 1.5, self.owner.train: 0.5, self.owner.pay_out: 3}
        over = threading.Event()
        with ThreadPoolExecutor(len(moves) + 1) as pool:
            work = [pool.submit(crowd.keep_doing, *move, over) for move in moves.items()]
            breaking = pool.submit(self._break_things, rounds)
            self._note_if_stuck(breaking)
            over.set()
            for each in work:
                self._note_if_stuck(each)

    def ask_the_site(self) -> dict[str, Any]:
        def of_everyone(path: str) -> list[Any]:
            return [{**row, "person": one.email} for one in self.people for row in one.listed(path)]

        books = subprocess.run([*MANAGE, "check-ledger"], capture_output=True, text=True)
        return {
            "submissions": of_everyone("me/submissions"),
            "transfers": of_everyone("me/transfers"),
            "earnings": {one.email: one.call("GET", "me/earnings") for one in self.people},
            "examples": list(self.owner.listed(f"{DATASET}/examples")),
            "runs": list(self.owner.listed(f"{DATASET}/runs")),
            "spent": self.owner.call("GET", f"{DATASET}/terms")["spent"],
            "check-ledger": {"status": books.returncode, "said": books.stdout + books.stderr},
        }

    def _break_things(self, rounds: int) -> None:
        from benchmarks.faults.faults import FAULTS

        faults = FAULTS[self.set_up]
        wait_for("the first review", lambda: self.records.reviews)
        for _ in range(rounds):
            for name in random.sample(list(faults), len(faults)):
                time.sleep(random.uniform(0, LONGEST_GAP_SECONDS))
                faults[name](self.machine)
                self.faults[name] += 1
                self.machine.note(name)
            self.recoveries.append(self._seconds_to_resume())

    def _seconds_to_resume(self) -> float:
        start, before = time.monotonic(), self.records.sizes()
        for kind, size in before.items():
            wait_for(f"new {kind}", lambda: self.records.sizes()[kind] > size)  # noqa: B023
        return time.monotonic() - start

    def _note_if_stuck(self, work: Future[None]) -> None:
        try:
            work.result()
        except Stuck as stuck:
            self.records.surprises.append(str(stuck))


def _install(disk: Path, webhook: str) -> dict[str, str]:
    """A dataset in which every answer is reviewed. Returns the tokens, the owner's last."""
    from django.db import connection

    from accounts.actions import issue_token
    from curation.actions.datasets import create_dataset
    from curation.actions.members import add_member
    from dashboard.curating import import_path
    from labeling.actions.policy import set_policy
    from payments.actions import set_terms
    from teachset.database import prepare_database
    from trainer.actions import set_plan
    from trainer.publishing.actions import set_publication

    prepare_database(may_migrate=True)
    dataset = create_dataset(None, name=SLUG)
    set_terms(dataset, rate="0.30", review_rate="0.05", budget="100000")
    set_policy(dataset, tolerated_error=0, least_accuracy=0)
    set_plan(dataset, effort="quick", after_changes=0)
    set_publication(dataset, webhook_url=webhook)
    rows = [f"{n},{crowd.right_answer(str(n))}\n" for n in random.sample(range(100, 1000), 100)]
    (disk / "first.csv").write_text("".join(["input,output\n", *rows]))
    import_path(dataset, disk / "first.csv")
    emails = {f"{role}-{n}@example.com": role for role, most in ROLES.items() for n in range(most)}
    tokens = {e: issue_token(add_member(dataset, e, role).user)[1] for e, role in emails.items()}
    connection.close()
    return tokens


def _report(drill: Drill, evidence: Any) -> bool:
    print(f"| {drill.set_up.capitalize()} | |\n|---|---|")
    figures = {
        **dict(sorted(drill.faults.items())),
        "Faults in all": drill.faults.total(),
        **{f"Acknowledged {kind}": size for kind, size in drill.records.sizes().items()},
        **{f"Replies: {status}": n for status, n in sorted(drill.records.replies.items())},
        "Seconds until all work had resumed": " ".join(f"{s:.0f}" for s in drill.recoveries),
    }
    for name, figure in figures.items():
        print(f"| {name} | {figure} |")
    complaints = {name: list(check(evidence)) for name, check in CHECKS.items()}
    for name, found in complaints.items():
        print(f"| {name} | {f'NO, {len(found)} times, such as: {found[0]}' if found else 'yes'} |")
    return not any(complaints.values())


def main(set_up: str, rounds: int, out: Path, disk: Path) -> int:
    out.mkdir(parents=True, exist_ok=True)
    with (out / "site.log").open("wb", buffering=0) as log:
        drill = Drill(Machine(disk, log), set_up)
        drill.run(rounds)
        evidence = {"site": drill.ask_the_site(), "records": vars(drill.records)}
    (out / "evidence.json").write_text(json.dumps(evidence))
    return 0 if _report(drill, evidence) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]), *map(Path, sys.argv[3:])))
