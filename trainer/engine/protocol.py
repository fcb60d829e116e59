"""What the platform and a training process say to each other. Imports no torch.

`python -P -m trainer.engine FOLDER` reads SNAPSHOT and SETTINGS in FOLDER, prints one `Event` per
line, and exits as soon as its stdin closes. It keeps CHECKPOINT up to date, and resumes from one
that it finds. On success it writes MODEL, SCORES, PREDICTIONS and, last of all, RESULT.
"""

from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict

SNAPSHOT = "snapshot.jsonl"  # a Row per line
SETTINGS = "settings.json"  # Settings
CHECKPOINT = "checkpoint.safetensors"  # one file, replaced atomically
MODEL = "model"  # a folder
SCORES = "scores.jsonl"  # a Score per training row that was used
PREDICTIONS = "predictions.jsonl"  # a HeldOutAnswer per validation row
RESULT = "result.json"  # Result
DISK_FULL = 74  # an exit status, since the reason cannot be written to a file


@dataclass(frozen=True)
class Settings:
    kind: Literal["pairs", "rewrites"] = "pairs"
    reverse: bool = False
    seed: int = 0
    effort: Literal["quick", "standard", "thorough"] = "standard"
    pretrained: str = ""  # a hub name or a folder; empty picks the default for the kind and device
    device: Literal["auto", "cpu", "cuda"] = "auto"


class Row(TypedDict):
    id: int
    input: str
    output: str
    alternatives: list[str]  # further accepted outputs
    split: Literal["train", "validation", "test"]


class Progress(TypedDict):
    event: Literal["progress"]
    fraction: float  # of the whole run; never falls
    stage: str  # for people, such as "Training"


class CurvePoint(TypedDict):
    """It replaces the points from its step on: each model that a run tries begins at step 1."""

    event: Literal["curve"]
    step: int
    train_loss: float
    validation_loss: NotRequired[float]
    validation_accuracy: NotRequired[float]


class Checkpointed(TypedDict):
    event: Literal["checkpoint"]


class Failure(TypedDict):
    event: Literal["failure"]
    message: str  # one plain sentence or two for the owner: the cause, and what to do


Event = Progress | CurvePoint | Checkpointed | Failure


class Score(TypedDict):
    id: int
    score: float  # higher is less believable
    suspect: bool  # doubtful enough to be worth a person's time
    suggestion: str
    doubts: list[tuple[int, int]]  # [start, end) in the label's characters; empty at a cut-off end


class HeldOutAnswer(TypedDict):
    id: int
    prediction: str
    correct: bool


class Figures(TypedDict):
    """One held-out split. Accuracy and ROUGE are shares from 0 to 1."""

    n: int
    accuracy: float | None  # exact match; None when n is too small to say
    rouge1: NotRequired[float | None]  # these four for rewrites
    rouge2: NotRequired[float | None]
    rougeL: NotRequired[float | None]
    length_ratio: NotRequired[float | None]
    intervals: dict[str, tuple[float, float]]  # 95%, by measure
    baselines: dict[str, dict[str, float]]  # a name for people -> measure -> value


class Result(TypedDict):
    validation: Figures
    test: Figures
    trained_on: int
    too_long: int  # examples that the model could not take whole
    notices: list[str]  # sentences for the owner
    model: str  # for people, such as "google/flan-t5-small"
    device: str
    seconds: float
