from trainer.models.publishing import Delivery, Publication
from trainer.models.runs import Plan, Run
from trainer.models.serving import LoggedInput, Serving, Slot, TrialRequest

__all__ = [
    "Delivery",
    "LoggedInput",
    "Plan",
    "Publication",
    "Run",
    "Serving",
    "Slot",
    "TrialRequest",
]
