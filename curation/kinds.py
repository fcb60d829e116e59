"""What differs between the kinds of dataset, as people meet them."""

from dataclasses import dataclass

from django.db import models


class Kind(models.TextChoices):
    PAIRS = "pairs", "Pairs: a short input and its exact output"
    REWRITES = "rewrites", "Rewrites: a long text and its concise version"


@dataclass(frozen=True)
class Traits:
    input_label: str
    output_label: str
    is_long: bool  # a tall editor beside the input, in which Enter starts a new line
    is_exact: bool  # answers can be compared letter by letter
    measure: str  # the headline figure of a run


TRAITS: dict[str, Traits] = {
    Kind.PAIRS: Traits("Input", "Output", False, True, "accuracy"),
    Kind.REWRITES: Traits("Original", "Concise version", True, False, "rougeL"),
}
