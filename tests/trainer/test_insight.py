"""A run's page, and two runs side by side."""

import math

import pytest

from curation.models import Dataset
from dashboard import curating
from tests.services import sqlite_only
from tests.team import browser_of
from tests.trainer.conftest import ROWS
from trainer.insight.comparison import Comparison, sign_test
from trainer.insight.diagnosis import diagnose
from trainer.insight.records import Answered
from trainer.models import Run

VALIDATION, TEST = ROWS[500::2], ROWS[501::2]


def test_a_run_explains_its_validation_errors_and_shows_no_test_example(models):
    run = models.weak()
    team = models.team
    for tag, rows in (("<hard>", VALIDATION[:12] + TEST), ("rare", VALIDATION[:3])):
        ids = [team.example(row["input"]).pk for row in rows]
        curating.act_on(team.dataset, ids, "tag", team.owner, tag=tag)

    insight = models.call("GET", "runs/1/insight")
    assert "more_data" in [finding["code"] for finding in insight["diagnosis"]]
    assert insight["mistake_count"] == round(40 * (1 - run.result["validation"]["accuracy"]))
    assert {each["input"] for each in insight["mistakes"]} <= {row["input"] for row in VALIDATION}
    assert sum(group["n"] for group in insight["by_length"]) == 40
    tags = [(group["name"], group["n"], group["score"] is None) for group in insight["by_tag"]]
    assert tags == [("<hard>", 12, False), ("rare", 3, True)]

    page = browser_of(team.reviewer).get("/d/roman/runs/1/").text
    assert f">{insight['mistakes'][0]['input']}</a>" in page
    assert "<hard>" not in page


@sqlite_only
def test_two_runs_compare_on_the_same_validation_examples(models):
    weak, good, same = models.weak(), models.good(), models.train()
    found = models.call("GET", "runs/2/compare/1")
    assert [found["before"], found["after"]] == [
        run.result["validation"]["accuracy"] for run in (weak, good)
    ]
    assert found["fixed_count"] - found["broke_count"] == round(
        40 * (found["after"] - found["before"])
    )
    assert all(each["before"] != each["after"] in each["accepted"] for each in found["fixed"])
    browser = browser_of(models.team.reviewer)
    assert "Run 2 is better, by more" in browser.get("/d/roman/runs/1/compare/?with=2").text
    assert "may be noise" in browser.get(f"{same.get_absolute_url()}compare/?with=2").text
    models.call("GET", "runs/2/compare/2", expect=400)
    assert browser.get("/d/roman/runs/1/compare/?with=x").status_code == 400


@sqlite_only
def test_attention_is_shown_for_any_input_but_a_test_example(models, predictor):
    models.good()
    found = models.call("POST", "runs/1/attention", {"input": "1193"})
    assert (found["output"], found["symbols"]) == ("MCXCIII", [*"MCXCIII", ""])
    assert [sum(row) for row in found["attention"]] == pytest.approx([1] * 8, abs=0.01)
    other = models.call("POST", "runs/1/attention", {"input": "1193", "output": "MDXCIII"})
    assert other["probabilities"][1] < 0.5 < found["probabilities"][1]
    long = models.call("POST", "runs/1/attention", {"input": "12" * 200, "output": "X" * 200})
    assert (long["is_cut"], len(long["attention"]), len(long["attention"][0])) == (True, 100, 120)

    models.call("POST", "runs/1/attention", {"input": f" {TEST[0]['input']}"}, expect=400)
    browser = browser_of(models.team.reviewer)
    for row, status in ((VALIDATION[0], 200), (TEST[0], 404)):
        page = browser.get(
            f"/d/roman/runs/1/attention/?example={models.team.example(row['input']).pk}"
        )
        assert (page.status_code, 'class="heat"' in page.text) == (status, status == 200)


@pytest.mark.parametrize(
    ("accuracy", "losses", "codes"),
    [
        (None, [(0.1, 0.5)], ["unknown"]),
        (0.99, [(0.01, 0.01)], ["solved"]),
        (0.05, [(2, 2), (1.4, 1.3)], ["below_baseline", "underfitting"]),
        (0.7, [(2, 2), (0.11, 0.19)], ["more_data"]),
        (0.7, [(2, 2), (0.4, 0.5), (0.2, 0.8)], ["overfitting", "more_data"]),
        (0.2, [(2, 2), (0.01, 0.7)], ["overfitting", "more_data"]),
    ],
)
def test_the_diagnosis_follows_the_curves(accuracy, losses, codes):
    split = {"n": 99, "accuracy": accuracy, "intervals": {}, "baselines": {"x": {"accuracy": 0.1}}}
    curve = [{"step": i, "train_loss": t, "validation_loss": v} for i, (t, v) in enumerate(losses)]
    run = Run(dataset=Dataset(), curve=curve, result={"validation": split, "test": split})
    assert [finding.code for finding in diagnose(run)] == codes


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (5, 0), (6, 0), (3, 12), (7, 7), (900, 1000)])
def test_the_sign_test_gives_the_exact_binomial_tail(wins, losses):
    tail = sum(math.comb(wins + losses, k) for k in range(min(wins, losses) + 1))
    assert sign_test(wins, losses) == pytest.approx(min(1, 2 * tail / 2 ** (wins + losses)))


def test_rewrites_compare_by_rouge_against_the_later_labels():
    earlier, later = (Run(dataset=Dataset(kind="rewrites"), number=n) for n in (1, 2))
    answers = [
        Answered(1, "story", ["add two numbers"], "", 0).with_prediction("add numbers", "rougeL"),
        Answered(2, "added later", ["sort"], "sort", 1),
    ]
    found = Comparison.of(earlier, {"story": "add three cats"}, later, answers)
    assert (found.n, found.before, found.after) == pytest.approx((1, 1 / 3, 0.8))
    assert not found.is_more_than_noise
