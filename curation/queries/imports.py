from curation.models import Dataset, Import
from jobs.models import ACTIVE, Job


def import_key(dataset: Dataset) -> str:
    return f"import:{dataset.pk}"


def is_importing(dataset: Dataset) -> bool:
    return Job.objects.filter(key=import_key(dataset), kind="import", state__in=ACTIVE).exists()


def later_import_relying_on(upload: Import) -> Import | None:
    """One that has some of the same inputs, and was more than a repeat."""
    later = upload.dataset.imports.filter(change__gt=upload.change, undo=None)
    later = later.exclude(added=0, tasks=0, conflicting=0).order_by("-change")
    return next((each for each in later if upload.change_id in each.builds_on), None)
