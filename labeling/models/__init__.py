from labeling.models.quality import Audit, Exemplar, Policy, Standing
from labeling.models.submissions import UNDECIDED, Review, Submission
from labeling.models.tasks import IN_HAND, UNFINISHED, Assignment, Task

__all__ = [
    "IN_HAND",
    "UNDECIDED",
    "UNFINISHED",
    "Assignment",
    "Audit",
    "Exemplar",
    "Policy",
    "Review",
    "Standing",
    "Submission",
    "Task",
]
