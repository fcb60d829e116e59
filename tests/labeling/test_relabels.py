import pytest

from curation.models import Membership
from labeling.actions.policy import set_policy
from tests.labeling.moves import load_inputs


@pytest.mark.parametrize("has_colleague", [True, False])
def test_a_doubted_label_goes_to_its_author_only_if_nobody_else_contributes(team, has_colleague):
    load_inputs(team, 1)
    team.answer("II")
    team.decide()
    if not has_colleague:
        Membership.objects.filter(user=team.colleague).delete()
    team.vouch("relabel", "1")
    assert (team.next_task() is None) == has_colleague


def test_a_label_that_people_agreed_on_can_still_be_doubted(team):
    set_policy(team.dataset, overlap=2)
    load_inputs(team, 1)
    team.answer("II"), team.answer("II", team.colleague)
    team.settle(minutes=2)
    assert (team.example("1").output, team.example("1").is_confirmed) == ("II", False)
