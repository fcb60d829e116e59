"""What a record says of a person: whether each piece of their work was right, newest first."""

from collections.abc import Sequence

from curation.shares import Share
from labeling.models import Policy, Standing

REMEMBERED = 200
RECENT = 30
FEWEST_TO_PAUSE = 10
LEAST_REVIEWED = 0.2
WORTH_SAMPLING = 0.8


def grade(standing: Standing, record: Sequence[bool], policy: Policy) -> None:
    standing.is_newcomer = len(record) < policy.proven_after
    standing.review_share = review_share(record, policy)


def review_share(record: Sequence[bool], policy: Policy) -> float:
    return share_to_review(error_rate(record), policy) if len(record) >= policy.proven_after else 1


def error_rate(record: Sequence[bool]) -> float:
    return (record.count(False) + 0.5) / (len(record) + 1)  # Jeffreys: a clean record is not 0


def share_to_review(error: float, policy: Policy) -> float:
    """So much that the errors expected in the rest are what the policy tolerates."""
    share = max(LEAST_REVIEWED, 1 - policy.tolerated_error / 100 / error)
    return share if share <= WORTH_SAMPLING else 1


def drop_in_quality(record: Sequence[bool], policy: Policy) -> str:
    """The reason for a pause, if the latest work is too poor for bad luck to explain."""
    for n in range(FEWEST_TO_PAUSE, min(RECENT, len(record)) + 1, FEWEST_TO_PAUSE):
        right = Share(sum(record[:n]), n)
        if right.interval[1] < policy.least_accuracy / 100:
            return f"Only {right.count} of the last {n} that were checked were right."
    return ""


def failed_qualification(trial: Sequence[bool], policy: Policy) -> str:
    if 100 * sum(trial) >= policy.least_accuracy * len(trial):
        return ""
    return f"Only {sum(trial)} of the {len(trial)} qualification tasks were right."
