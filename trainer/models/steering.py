from django.db import models

from curation.models import Dataset


class Candidate(models.Model):
    """An input that the language model made up. It is nothing more until a person has vetted it."""

    class State(models.TextChoices):
        WAITING = "waiting"
        ADDED = "added"
        DISCARDED = "discarded"  # kept, so that it is not offered again

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+", db_index=False)
    key = models.BinaryField(unique=True)  # as of an example
    input = models.TextField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)

    class Meta:
        indexes = [models.Index(fields=["dataset", "state", "id"], name="candidate_by_state")]
