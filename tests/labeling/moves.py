from labeling.actions.answering import submit
from labeling.actions.reviewing import review
from labeling.queries.queue import why_none
from teachset.sample.roman import to_roman


def load_inputs(team, count):
    team.load(*({"input": str(number), "split": "train"} for number in range(1, count + 1)))


def load_gold(team, count=8):
    inputs = [str(number) for number in range(1001, 1001 + count)]
    team.load(*((text, to_roman(int(text))) for text in inputs))
    team.vouch("gold", *inputs)


def answer_well(team, user=None):
    task = team.next_task(user)
    return submit(task, to_roman(int(task.task.input)))


def review_well(team, user=None):
    while held := team.next_review(user):
        is_right = held.task.output == to_roman(int(held.task.input))
        review(held, "approve" if is_right else "reject", reason="" if is_right else "Wrong.")


def why(team, user, role="contributor"):
    return why_none(team.dataset, user, role).code
