from collections.abc import Sequence
from dataclasses import dataclass

from accounts.models import User
from curation.access import datasets_of
from curation.models import Dataset, Role
from labeling.models import Task
from payments.models import Terms
from payments.money import rounded
from payments.queries.spending import Month, by_month, terms_of, totals_in


@dataclass(frozen=True)
class Spending:
    dataset: Dataset
    terms: Terms
    accepted: int  # examples that paid work added or checked; imported ones do not count
    earned: int
    owed: int
    paid: int

    @property
    def reserved(self) -> int:
        return self.terms.committed - self.earned

    @property
    def per_example(self) -> int | None:
        """With everything that it took: reviews, gold, outvoted answers and bonuses."""
        return rounded(self.earned // self.accepted) if self.accepted else None

    @property
    def months(self) -> list[Month]:
        return by_month([self.dataset])


def spending_of(dataset: Dataset) -> Spending:
    done = Task.objects.filter(dataset=dataset, role=Role.CONTRIBUTOR, state=Task.State.DONE)
    accepted = done.filter(is_gold=False).count()
    return Spending(dataset, terms_of(dataset), accepted, **totals_in([dataset]))


def paid_datasets_of(owner: User) -> Sequence[Dataset]:
    datasets = datasets_of(owner)
    paid = {
        terms.dataset_id for terms in Terms.objects.filter(dataset__in=datasets) if terms.is_paid
    }
    return [dataset for dataset in datasets if dataset.role == Role.OWNER and dataset.pk in paid]
