"""The data under load: half of the examples have an answer, and half are open tasks."""

import json

from benchmarks.data.rows import pairs, write_jsonl
from benchmarks.data.sites import Site

BIG, SMALL = "big", "small"
TRAINED_ON = 8000


def set_up(site: Site, examples: int, holders: int) -> None:
    file = site.folder / "big.jsonl"
    with file.open("w") as lines:
        for number, pair in enumerate(pairs(examples)):
            lines.write(json.dumps(pair if number % 2 else {"input": pair["input"]}) + "\n")
    for name, path in ((BIG, file), (SMALL, write_jsonl(site.folder / "small.jsonl", TRAINED_ON))):
        site.add_dataset(name)
        site.command("import", name, path)
    site.command("configure", BIG, "--rate=0.30", "--review-rate=0.05", "--budget=1000000")
    site.command("configure", SMALL, "--effort=thorough")  # or a scout solves it in seconds
    _add_people(holders)


def _add_people(holders: int) -> None:
    from accounts.models import User
    from curation.actions.members import add_member
    from curation.models import Dataset, Membership
    from labeling.actions.claiming import claim

    dataset = Dataset.objects.get(slug=BIG)
    add_member(Dataset.objects.get(slug=SMALL), f"{BIG}@example.com", "owner")
    users = User.objects.bulk_create(User(email=f"holder-{n}@example.com") for n in range(holders))
    Membership.objects.bulk_create(
        Membership(dataset=dataset, user=user, role="contributor") for user in users
    )
    for user in users:
        claim(dataset, user, "contributor")
