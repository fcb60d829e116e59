"""A dataset with one of everything, for the tests that visit every route.

Every text that a person can type holds HOSTILE, and what contributors must not read holds a secret.
"""

import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.http import urlsafe_base64_encode

from accounts.actions import issue_token
from accounts.links import confirmation_tokens, password_tokens
from curation.actions import uploading
from curation.actions.datasets import create_dataset, describe_dataset
from curation.actions.joining import invite
from curation.actions.members import add_member
from curation.actions.reports import request_comparison
from curation.actions.snapshots import name_version
from dashboard import curating
from labeling.actions.appealing import appeal
from labeling.actions.auditing import start_audit
from labeling.actions.policy import set_policy
from labeling.actions.reporting import report_input
from payments.actions.adjusting import adjust
from payments.actions.payouts import freeze
from tests.payments.moves import give_details
from tests.team import roman_rows, work_off
from trainer.actions import request_run, set_plan
from trainer.publishing.actions import set_publication
from trainer.serving.actions import set_serving
from trainer.serving.request_log import report

HOSTILE = "\"'><x-hostile>"
TWO_LINES = f"{HOSTILE}\r\nX-Hostile: 1"
GOLD, HELD_OUT = "SECRETGOLD", "SECRETHELDOUT"
PAY, PAY_ADDRESS = "77.13", "SECRETBANK"


class Scene:
    """`ids` fills a number in an address, by the word before it. Any other number is 1."""

    def __init__(self, team):
        self.team, self.dataset, self.ids = team, team.dataset, {}
        self.colleague = team.add('"<x-hostile>"')
        other = create_dataset(None, name="other")
        self.outsider = add_member(other, "outsider@example.com", "owner").user
        describe_dataset(self.dataset, name=TWO_LINES, guidelines=HOSTILE, licence=HOSTILE)
        self.add_examples()
        self.add_model()
        self.add_work()
        self.add_pay()
        self.add_links()

    def add_examples(self):
        team = self.team
        edited = {"input": HOSTILE, "output": "first", "split": "train", HOSTILE: HOSTILE}
        team.load(("gold", GOLD, "train"), edited, ("kept", HELD_OUT, "validation"))
        name_version(self.dataset, "v1")
        team.load(*roman_rows(12, 40), (HOSTILE, f"rival {HOSTILE}"))
        example = team.example(HOSTILE)
        curating.edit(example, team.owner, output=HOSTILE, reason=HOSTILE)
        curating.act_on(self.dataset, [example.pk], "tag", team.owner, tag=HOSTILE)
        team.vouch("worked", HOSTILE)
        file = SimpleUploadedFile(f"{HOSTILE}.csv", b"input,<x-hostile>\n<x-hostile>,a\n")
        self.ids["imports"] = uploading.receive(self.dataset, team.owner, file).pk
        self.ids["comparisons"] = request_comparison(self.dataset, "v1", "now").pk
        self.ids |= {"examples": example.pk, "back-to": example.revisions.get().pk}

    def add_model(self):
        set_plan(self.dataset, effort="quick", most_relabels=0, after_changes=0)
        shown = {"is_public": True, "shows_examples": True, "shows_people": True}
        set_publication(self.dataset, mail="always", **shown)
        request_run(self.dataset, force=True)
        work_off()
        report(set_serving(self.dataset, logs_requests=True), f"asked {HOSTILE}", HOSTILE)

    def add_work(self):
        team = self.team
        team.vouch("gold", "gold")
        team.load(("tested", None, "test"))
        failed_test = team.answer(HOSTILE)  # a newcomer's first task is gold
        set_policy(self.dataset, gold_percent=0, qualification=0, least_accuracy=0, reasons=HOSTILE)
        team.settle(days=1)
        appeal(failed_test, HOSTILE)
        team.decide(output=GOLD)
        team.answer(HOSTILE, self.colleague)
        self.review = team.decide(output=f"{HELD_OUT} too", reason=HOSTILE).assignment

        team.load(f"bad {HOSTILE}", f"waiting {HOSTILE}")
        reported = team.next_task(self.colleague)
        report_input(reported, HOSTILE)
        team.answer(HOSTILE, self.colleague)
        team.vouch("relabel", "kept")
        self.ids |= {"reports": reported.pk, "assignments": team.next_task().pk}
        start_audit(self.dataset, 10)

    def add_pay(self):
        owner, email = self.team.owner, self.colleague.email
        give_details(self.colleague, f"{PAY_ADDRESS} {HOSTILE}", "other")
        adjust(self.dataset, owner, email=email, kind="bonus", amount=PAY, reason=HOSTILE, key="1")
        freeze(self.dataset, owner)

    def add_links(self):
        contributor = self.team.contributor
        describe_dataset(self.dataset, is_open=True)
        self.ids["members"] = self.ids["people"] = contributor.memberships.get().pk
        self.words = {
            "NAME": self.dataset.slug,
            "CODE": invite(self.dataset).code,
            "KEY": issue_token(contributor)[0].token_key,
            "confirm/TOKEN": f"confirm/{confirmation_tokens.make_token(contributor)}",
            "UIDB64": urlsafe_base64_encode(str(contributor.pk).encode()),
            "TOKEN": password_tokens.make_token(contributor),
        }

    def fill(self, route, **ids):
        ids = self.ids | ids
        route = re.sub(r"([\w-]+)/1\b", lambda part: f"{part[1]}/{ids.get(part[1], 1)}", route)
        return re.sub("|".join(self.words), lambda word: self.words[word[0]], route)
