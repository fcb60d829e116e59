from trainer.models.runs import Plan, Run
from trainer.models.serving import LoggedInput, Serving, Slot, TrialRequest

__all__ = ["LoggedInput", "Plan", "Run", "Serving", "Slot", "TrialRequest"]
