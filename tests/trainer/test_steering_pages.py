"""The learning curve, what came of relabeling, and inputs that the language model made up."""

from copy import deepcopy

from curation.models import Example
from jobs.models import Job
from labeling.actions.answering import submit
from teachset.sample.roman import to_roman
from tests.services import sqlite_only
from tests.team import Api, browser_of
from tests.trainer.conftest import ROWS
from trainer.actions import set_plan
from trainer.models import Candidate
from trainer.steering.queries import relabels_worth_sending


def test_the_owner_sees_how_many_sent_labels_were_wrong_and_the_run_after(models, team):
    spoiled = [{**row, "output": "IIMV" + row["output"][::-1]} for row in ROWS[12:15]]
    team.load(*spoiled, *ROWS[15:500])
    set_plan(team.dataset, most_relabels=2)
    first = models.train()
    team.vouch("relabel", ROWS[20]["input"])  # by hand, so it is not of that run

    def latest():
        return models.call("GET", "relabeling")["results"][-1]

    assert (latest()["sent"], latest()["waiting"], latest()["wrong"]["value"]) == (2, 2, None)
    corrected = team.next_task()
    submit(corrected, to_roman(int(corrected.task.input)))
    for _ in range(2):
        team.answer(team.next_task().task.current_output)
    for _ in range(3):
        team.decide()
    assert team.earnings(team.contributor)[0] == "0.90"  # "already correct" is paid too
    assert (latest()["wrong"]["value"], latest()["wrong"]["n"], latest()["after"]) == (0.5, 2, None)

    second = models.train()
    assert (latest()["before"]["run"], latest()["after"]["run"]) == (first.number, second.number)
    page = browser_of(team.reviewer).get("/d/roman/relabeling/").text
    assert "50%" in page
    assert "Run 2, on 500 examples" in page
    spent = [point["spent"] for point in models.call("GET", "learning-curve")["curve"]]
    assert spent == ["0.00", "1.05"]


def test_fewer_labels_are_sent_while_they_keep_turning_out_right(team):
    def check(rows, write):
        team.vouch("relabel", *(row["input"] for row in rows))
        for _ in rows:
            team.answer(write(team.next_task().task.current_output))
            team.decide()
        return relabels_worth_sending(team.dataset)

    team.load(*ROWS[:23])
    assert check(ROWS[:19], str) == 25
    assert check(ROWS[19:20], str) == 5
    assert "stops at 5" in browser_of(team.owner).get("/d/roman/relabeling/").text
    assert check(ROWS[20:23], lambda label: label + "I") == 25


@sqlite_only
def test_the_forecast_names_examples_and_money_or_says_that_it_cannot_tell(models, team):
    browser = browser_of(team.owner)
    assert "No curve yet" in browser.get("/d/roman/learning-curve/").text
    run = models.weak()
    assert "Cannot tell" in browser.get("/d/roman/learning-curve/").text
    for size in (100, 200, 300, 400):  # later runs, on a curve that reaches 90% at 900
        run = deepcopy(run)
        run.pk, run.number, run.job = None, run.number + 1, Job.objects.create(state="done")
        run.result["trained_on"] = size
        run.result["validation"] |= {"accuracy": 1 - 90 / size, "n": 500}
        run.save()

    told = models.call("GET", "learning-curve?target=90")
    assert (told["examples"]["likely"], told["cost"]["likely"]) == (500, "180.00")
    assert "to reach 80%" in browser.get("/d/roman/learning-curve/").text  # the next round figure
    page = browser.get("/d/roman/learning-curve/?target=90").text
    assert "About 500 more examples, 180.00\N{NO-BREAK SPACE}USD, to reach 90%" in page
    assert page.count('class="span"') == 2  # the range, by examples and by money
    assert "has reached 75%" in browser.get("/d/roman/learning-curve/?target=75").text
    for bad in ("100", "nan", "high"):
        models.call("GET", f"learning-curve?target={bad}", expect=400)


def test_made_up_inputs_wait_for_a_person_and_join_only_the_train_split(models, team):
    models.call("POST", "new-inputs", expect=409)
    models.good()  # nothing is left to label
    api = Api(team.reviewer)
    waiting = api("GET", "datasets/roman/new-inputs")["results"]
    inputs = [one["input"] for one in waiting]
    assert len(set(inputs)) == 25
    assert all(text.isdigit() and len(text) <= 4 for text in inputs)
    assert not Example.objects.filter(input__in=inputs).exists()
    assert team.next_task() is None

    ids = [one["id"] for one in waiting]
    api("POST", "datasets/roman/new-inputs/vet", {"add": ids, "discard": ids[:1]}, expect=400)
    decision = {"add": ids[:20], "discard": ids[20:22]}
    assert api("POST", "datasets/roman/new-inputs/vet", decision) == {"added": 20}
    assert api("POST", "datasets/roman/new-inputs/vet", {"add": ids[:22]}) == {"added": 0}
    browser = browser_of(team.reviewer)
    assert "3 new inputs to vet" in browser.get("/d/roman/").text
    assert inputs[22] in browser.get("/d/roman/new-inputs/").text
    browser.post("/d/roman/new-inputs/", {"shown": ids[22:], "id": ids[22]})
    added = Example.objects.filter(input__in=inputs)
    assert [*added.values_list("split", "status")] == [("train", "unlabelled")] * 21
    assert team.next_task().task.input in inputs
    team.check_counts()

    browser.post("/d/roman/new-inputs/suggest/")
    again = Candidate.objects.filter(state="waiting")
    assert again.count() == 25
    assert not again.filter(input__in=inputs).exists()
