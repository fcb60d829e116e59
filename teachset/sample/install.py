"""The demo's data. It goes in through the same actions as anyone's work."""

import json
import random
import tempfile
from pathlib import Path

from accounts.actions import find_or_add_user, set_random_password
from accounts.models import User
from curation.actions.datasets import create_dataset
from curation.actions.members import add_member
from curation.kinds import Kind
from curation.models import Dataset, Role
from dashboard.curating import import_path
from labeling.actions.answering import submit
from labeling.actions.claiming import claim
from labeling.actions.reviewing import review
from payments.actions import set_terms
from teachset.sample import roman, statements
from trainer.actions import set_plan

SPLIT_SIZES = {"train": 1000, "validation": 200, "test": 200}
WRONG_LABELS = 20
OPEN_TASKS = 60


def install_sample() -> list[tuple[str, User, str]]:
    """Add what is missing. Returns each role's account, with a fresh password."""
    people = {role: _simulated(role) for role in reversed(Role.values)}
    if not _exists("sample-roman"):
        _add_roman_numerals(people)
    if not _exists("sample-statements"):
        _add_statements(people)
    return [(role, user, set_random_password(user)) for role, user in people.items()]


def _exists(slug: str) -> bool:
    return Dataset.objects.filter(slug=slug, is_draft=False).exists()


def _simulated(role: str) -> User:
    user, _ = find_or_add_user(f"{role}@demo.invalid")
    user.is_simulated = True
    user.is_site_owner = role == Role.OWNER  # so that they see what `import` adds later
    user.save()
    return user


def _add_roman_numerals(people: dict[str, User]) -> None:
    rng = random.Random(1193)
    numbers = iter(rng.sample(range(1, 4000), 3999))
    rows = [
        {"input": str(number), "output": roman.to_roman(number), "split": split}
        for split, size in SPLIT_SIZES.items()
        for _, number in zip(range(size), numbers, strict=False)
    ]
    for row in rng.sample(rows[: SPLIT_SIZES["train"]], WRONG_LABELS):
        row["output"] = roman.with_slip(row["output"], rng)
    rows += [{"input": str(next(numbers))} for _ in range(OPEN_TASKS)]
    dataset = _add("sample-roman", "Roman numerals", Kind.PAIRS, roman.GUIDELINES, rows, people)
    set_terms(dataset, rate="0.05", review_rate="0.02", budget="50")
    set_plan(dataset, after_changes=10)

    for _ in range(8):
        if work := claim(dataset, people[Role.CONTRIBUTOR], Role.CONTRIBUTOR):
            submit(work, roman.to_roman(int(work.task.input)))
    for _ in range(5):
        if work := claim(dataset, people[Role.REVIEWER], Role.REVIEWER):
            review(work, "approve")


def _add_statements(people: dict[str, User]) -> None:
    rows = [{"input": text} for text in statements.STATEMENTS]
    name, guidelines = "Concise problem statements", statements.GUIDELINES
    dataset = _add("sample-statements", name, Kind.REWRITES, guidelines, rows, people)
    set_terms(dataset, rate="0.60", review_rate="0.15", budget="20")


def _add(
    slug: str,
    name: str,
    kind: str,
    guidelines: str,
    rows: list[dict[str, str]],
    people: dict[str, User],
) -> Dataset:
    dataset = create_dataset(
        None, slug=slug, name=name, kind=kind, guidelines=guidelines, is_draft=True
    )
    for role, user in people.items():
        add_member(dataset, user.email, role)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "simulated-sample.jsonl"
        path.write_text("\n".join(map(json.dumps, rows)))
        import_path(dataset, path, author=people[Role.OWNER])
    return dataset
