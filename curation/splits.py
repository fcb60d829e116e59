from django.db import models


class Split(models.TextChoices):
    """In rising order of precedence, for a file that has one input in two splits."""

    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test"


HELD_OUT = (Split.VALIDATION.value, Split.TEST.value)
PRECEDENCE = {split: rank for rank, split in enumerate(Split.values)}
_BY_TENTH = ["test", "validation", *["train"] * 8]


def split_for(key: bytes) -> str:
    """Depends on a fingerprint alone, so growth and re-import never move held-out data."""
    return _BY_TENTH[int.from_bytes(key) % 10]
