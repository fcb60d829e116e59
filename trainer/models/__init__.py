from trainer.models.publishing import Delivery, Publication
from trainer.models.runs import Plan, Run
from trainer.models.serving import LoggedInput, Serving, Slot, TrialRequest
from trainer.models.steering import Candidate

__all__ = [
    "Candidate",
    "Delivery",
    "LoggedInput",
    "Plan",
    "Publication",
    "Run",
    "Serving",
    "Slot",
    "TrialRequest",
]
