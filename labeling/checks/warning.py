from dataclasses import dataclass

Span = tuple[int, int]

LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Warning:
    id: str  # stays the same while the rewrite changes, so that it can be dismissed
    message: str
    spans: tuple[Span, ...] = ()  # offsets in the original

    def is_within(self, others: list[Warning]) -> bool:
        """Whether they already point at all that this points at."""
        return all(
            any(low <= start and end <= high for other in others for low, high in other.spans)
            for start, end in self.spans
        )


def quoted(text: str) -> str:
    line = " ".join(text.split())
    return f"“{line}”" if len(line) <= LONGEST_QUOTE else f"“{line[:LONGEST_QUOTE]}…”"
