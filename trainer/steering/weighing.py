"""What the latest run makes of each new answer, from its notes."""

from functools import partial

from curation.models import Dataset
from curation.text import same
from labeling.actions.triaging import AT_ONCE, Evidence, triage
from labeling.models import Submission, Task
from labeling.queries.work import untriaged
from trainer.serving.queries import serving_of
from trainer.steering.notes import Notes, latest_run, notes_of

SAME_MISTAKE = 0.1  # the chance that a person who is wrong writes just what the model does
MOST_TRUST = 0.98
FLAGGED_ODDS = 20
MOST_BATCHES = 50  # for each dataset at each tick


def triage_new_answers() -> None:
    for dataset in Dataset.objects.filter(pk__in=untriaged().values("dataset")):
        run = latest_run(dataset)
        accuracy = run.result["validation"]["accuracy"] if run and run.result else None
        notes = notes_of(run)  # read before the lock is taken
        may_be_copied = serving_of(dataset).open_to_contributors
        weigh = partial(evidence, notes, accuracy or 0, may_be_copied)
        for _ in range(MOST_BATCHES):
            if triage(dataset, weigh) < AT_ONCE:
                break


def evidence(
    notes: Notes, accuracy: float, may_be_copied: bool, submission: Submission
) -> Evidence:
    is_proposal = submission.task.kind == Task.Kind.PROPOSE
    odds, flag = 1.0, ""
    if guess := notes.guesses.get(submission.task_id):
        # A model is surer than it should be, and more so the worse it is.
        trust = min(guess.confidence * accuracy, MOST_TRUST)
        if trust > SAME_MISTAKE:
            agrees = same(guess.output, submission.output)
            odds = SAME_MISTAKE / trust if agrees else (1 - SAME_MISTAKE) / (1 - trust)
    if may_be_copied:  # agreeing with the model then shows nothing
        odds = max(odds, 1)
    if notes.language:
        flag = notes.language.objection(
            submission.input, submission.output, is_proposal=is_proposal
        )
    return Evidence(max(odds, 1) * FLAGGED_ODDS if flag else odds, flag)
