"""A run's curves in plain words. These are rules of thumb, so each gives its evidence."""

from dataclasses import dataclass

from trainer.figures import beats_baseline, headline
from trainer.models import Run

SOLVED = 0.98
REBOUND = 1.2  # of the validation loss, over its lowest
MEMORISED = 0.1  # the training loss over the validation loss
NO_GAP = 0.8  # the same


@dataclass(frozen=True)
class Finding:
    code: str
    title: str
    detail: str


def diagnose(run: Run) -> list[Finding]:
    validation = headline(run)[0]
    curve = [point for point in run.curve if "validation_loss" in point]
    if validation.value is None or not curve:
        detail = "There are too few validation examples to judge by. Add examples, and train again."
        return [Finding("unknown", "Too early to tell", detail)]
    if validation.value >= SOLVED and beats_baseline(run):
        detail = f"Validation {validation.label} is {validation}. Little is left to gain."
        return [Finding("solved", "It has learned the task", detail)]
    findings = _read_curve(curve)
    if not beats_baseline(run):
        detail = f"A trivial rule does at least as well. {'; '.join(validation.compared)}."
        findings.insert(0, Finding("below_baseline", "It does not beat the baseline", detail))
    return findings


def _read_curve(curve: list[dict[str, float]]) -> list[Finding]:
    trained, validated = curve[-1]["train_loss"], curve[-1]["validation_loss"]
    losses = f"The loss ended at {trained:.2g} on training and {validated:.2g} on validation."
    if trained >= NO_GAP * validated:
        advice = (
            "It has not learned its own examples, so more of them will help little. "
            "Raise the effort, and look at the suspects for labels that contradict each other."
        )
        return [Finding("underfitting", "Underfitting", f"{losses} {advice}")]

    advice = "It does better on what it has seen than on what it has not."
    findings = [Finding("more_data", "More data would help", f"{losses} {advice}")]
    best = min(curve, key=lambda point: point["validation_loss"])
    if validated > REBOUND * best["validation_loss"] and trained < best["train_loss"]:
        evidence = f"Validation loss rose after step {best['step']:,} while training loss fell."
    elif trained < MEMORISED * validated:
        evidence = "It knows its training examples by heart."
    else:
        return findings
    advice = "Longer training will not help; more examples, and correcting wrong labels, will."
    return [Finding("overfitting", "Overfitting", f"{evidence} {advice}"), *findings]
