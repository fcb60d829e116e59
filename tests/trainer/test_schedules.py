from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from dashboard import curating
from jobs.actions import cancel
from jobs.models import Job
from tests.team import roman_rows
from trainer.actions import request_run, set_plan, start_due_runs
from trainer.models import Plan, Run
from trainer.queries import datasets_due, is_run_coming


def triggers():
    start_due_runs()
    return list(Run.objects.order_by("number").values_list("trigger", flat=True))


def mark_published():
    Job.objects.update(state="done")
    Run.objects.update(result={"published": True})


def make_due():
    Plan.objects.update(due_at=timezone.now() - timedelta(days=3))


def test_a_run_starts_after_enough_changes_to_accepted_examples(team):
    set_plan(team.dataset, after_changes=3)
    team.load(("1", "I", "train"), ("2", "ii", "train"), "3", "4")
    assert triggers() == []
    curating.edit(team.example("2"), team.owner, output="II", reason="Capitals")
    assert triggers() == ["changes"]


def test_runs_do_not_pile_up_and_a_cancelled_one_does_not_come_straight_back(team):
    set_plan(team.dataset, after_changes=1, cron="* * * * *")
    team.load(*roman_rows(5))
    assert triggers() == triggers() == ["changes"]
    cancel(Run.objects.get().job)
    assert triggers() == ["changes"]
    request_run(team.dataset)
    team.load(*roman_rows(5, seed=1))
    make_due()
    assert triggers() == ["changes", "request"]
    with pytest.raises(ValidationError, match="already under way"):
        request_run(team.dataset)


def test_a_schedule_trains_once_for_missed_times_and_never_on_unchanged_data(team):
    set_plan(team.dataset, after_changes=0, cron="0 3 * * *")
    team.load(*roman_rows(5))
    assert triggers() == []
    make_due()
    assert triggers() == ["schedule"]
    mark_published()
    team.load("an input without an output")
    make_due()
    assert triggers() == ["schedule"]
    assert Plan.objects.get().due_at > timezone.now()


def test_asking_again_gives_the_same_run_until_data_or_settings_change(team):
    team.load(*roman_rows(5))
    first = request_run(team.dataset)
    assert request_run(team.dataset) == first
    mark_published()
    assert request_run(team.dataset) == first
    assert request_run(team.dataset, seed=1).number == 2


def test_a_cron_time_is_read_in_its_time_zone(team):
    plan = set_plan(team.dataset, cron="30 3 * * *", time_zone="Asia/Kathmandu")
    plan.refresh_from_db()
    assert plan.due_at.astimezone(ZoneInfo("Asia/Kathmandu")).strftime("%H:%M") == "03:30"


@pytest.mark.parametrize(
    "values",
    [{"cron": "daily"}, {"cron": "0 0 31 2 *"}, {"time_zone": "Mars"}, {"after_changes": -1}],
)
def test_a_plan_that_makes_no_sense_is_refused(team, values):
    with pytest.raises(ValidationError) as refusal:
        set_plan(team.dataset, **values)
    assert refusal.value.message_dict.keys() == values.keys()
    assert not Plan.objects.exists()


def test_an_empty_dataset_cannot_be_trained(team):
    with pytest.raises(ValidationError, match="no training examples"):
        request_run(team.dataset)


def test_no_run_is_promised_while_every_example_is_held_out(team):
    set_plan(team.dataset, after_changes=1)
    team.load(("4", "IV", "test"))
    assert not is_run_coming(team.dataset)
    assert datasets_due() == []
