"""People who do random things to one dataset, through the real actions."""

import random
from datetime import timedelta

from curation.queries.examples import examples_of
from dashboard.curating import act_on
from dashboard.pay.top_ups import top_up
from labeling.actions import (
    answering,
    appealing,
    claiming,
    reviewing,
    standing,
    taking_back,
)
from labeling.actions.auditing import start_audit
from labeling.actions.opening import send_to_relabel
from labeling.actions.policy import set_policy, vouch_for
from labeling.actions.settling import settle_due
from labeling.actions.undoing import undo_review
from labeling.models import Assignment, Standing, Submission
from payments.actions.adjusting import adjust
from payments.actions.payouts import freeze, mark
from payments.actions.terms import set_terms
from payments.models import Line
from payments.money import format_amount
from payments.queries.payouts import preview
from payments.queries.spending import terms_of

WEIGHTS = {
    "claim": 3, "answer": 12, "propose": 2, "skip": 1, "take_back": 1, "approve": 7, "reject": 6,
    "send_back": 1, "undo": 4, "appeal": 4, "repeat": 2, "wait": 4, "reprice": 2, "rebudget": 2,
    "change_policy": 1, "relabel": 1, "audit": 0.3, "intervene": 1, "adjust": 2, "top_up": 1,
    "freeze": 3, "mark_paid": 2, "mark_failed": 2, "prove": 2, "pause": 1, "remove": 1,
}  # fmt: skip


class Walk:
    """Each move returns something true if it found something to do."""

    def __init__(self, team, clock):
        self.team, self.dataset, self.clock = team, team.dataset, clock
        self.reviewers = [team.reviewer, team.owner, team.add("second-reviewer", "reviewer")]
        self.people = [team.contributor, team.colleague, team.reviewer]
        self.decisions, self.throughs = [], [0]
        golden = ((f"gold {n}", "a") for n in range(10))
        team.load(*golden, *(f"task {'x' * n}" for n in range(80)))
        vouch_for(self.dataset, examples_of(self.dataset), "gold")
        set_policy(self.dataset, qualification=1, gold_percent=10, least_accuracy=50)
        set_terms(self.dataset, budget="4", hourly_target="9")

    def claim(self):
        role = random.choice(["contributor", "reviewer"])
        people = self.reviewers if role == "reviewer" else self.people
        return claiming.claim(self.dataset, random.choice(people), role)

    def answer(self):
        work = self.team.next_task(random.choice(self.people))
        self.clock.shift(random.randint(1, 120))
        return work and answering.submit(work, random.choice("aab"))

    def propose(self):
        user, input = random.choice(self.people), f"new {random.randrange(30)}"
        return answering.propose(self.dataset, user, input, "a", seconds=60)

    def skip(self):
        return self._with_recent(Assignment.objects.all(), claiming.skip)

    def take_back(self):
        waiting = Assignment.objects.filter(submission__status="waiting")
        return self._with_recent(waiting, taking_back.take_back)

    def approve(self, decision="approve"):
        if work := self.team.next_review(random.choice(self.reviewers)):
            self.decisions.append((work, decision))
            return reviewing.review(work, decision, reason="Because.")
        return None

    def reject(self):
        return self.approve("reject")

    def send_back(self):
        return self.approve("return")

    def repeat(self):
        done = self.decisions[-3:]
        return [reviewing.review(work, decision, reason="Because.") for work, decision in done]

    def undo(self):
        reviews = Assignment.objects.filter(role="reviewer", state="finished")
        return self._with_recent(reviews, undo_review)

    def appeal(self):
        rejected = Submission.objects.filter(status="rejected")
        return self._with_recent(rejected, lambda each: appealing.appeal(each, "It is right."))

    def wait(self):
        """Past the grace, a lease, or the deadlines for review and appeal."""
        self.clock.shift(timedelta(minutes=random.choice([2, 2, 31, 31, 8 * 24 * 60])))
        return settle_due()

    def reprice(self):
        name = random.choice(terms_of(self.dataset).RATES)
        return set_terms(self.dataset, **{name: random.choice(["none", "0.0007", "0.05", "0.333"])})

    def rebudget(self):
        budget = terms_of(self.dataset).committed + random.choice([-1, 0, 200_000, 10**7, 10**7])
        return set_terms(self.dataset, budget=format_amount(budget))

    def change_policy(self):
        return set_policy(
            self.dataset, overlap=random.choice([1, 1, 3]), reviews=random.randint(1, 2)
        )

    def relabel(self):
        return send_to_relabel(self.dataset, examples_of(self.dataset).order_by("-pk"), 2)

    def audit(self):
        return start_audit(self.dataset, 10)

    def intervene(self):
        for user in self.people + self.reviewers:
            for role in ("contributor", "reviewer"):
                standing.resume(self.dataset, user, role)
        if random.random() < 0.4:
            standing.reject_as_spam(self.dataset, self.team.colleague, self.team.owner)
        return True

    def prove(self):
        """So that the next answers are accepted and paid without review."""
        return Standing.objects.filter(role="contributor").update(review_share=0, is_newcomer=False)

    def pause(self):
        """Returns to review what was accepted without, or approved after failed gold."""
        role, user = random.choice(
            [("contributor", self.team.contributor), ("reviewer", self.team.reviewer)]
        )
        standing.pause(self.dataset, user, role, "Because.")
        if random.random() < 0.7:
            standing.resume(self.dataset, user, role)
        return True

    def remove(self):
        in_work = Assignment.objects.filter(task__example__isnull=False, task__is_gold=False)
        return self._with_recent(
            in_work,
            lambda work: act_on(self.dataset, [work.task.example_id], "remove", self.team.owner),
        )

    def adjust(self):
        kind, email = random.choice(["bonus", "deduction"]), random.choice(self.people).email
        details = {"amount": "0.105", "reason": "Because.", "key": f"{kind}{random.randrange(5)}"}
        return adjust(self.dataset, self.team.owner, email=email, kind=kind, **details)

    def top_up(self):
        return top_up(self.dataset, self.team.owner)

    def freeze(self):
        self.throughs.append(preview(self.dataset).through)
        choices = {"through": random.choice(self.throughs[-2:]), "minimum": "0.05"}
        return freeze(self.dataset, self.team.owner, without_details=True, **choices)

    def mark_paid(self, state="paid"):
        return self._with_recent(
            Line.objects.all(),
            lambda line: mark(line.payout, self.team.owner, {line.reference: state}),
        )

    def mark_failed(self):
        return self.mark_paid("failed")

    def _with_recent(self, rows, act):
        if recent := list(rows.order_by("-pk")[:3]):
            act(random.choice(recent))
        return recent
