from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from curation.formats.reading import Source, open_folder, open_source
from curation.formats.records import ReadOptions
from curation.models import Dataset, Import
from jobs.models import ACTIVE, Job


def import_key(dataset: Dataset) -> str:
    return f"import:{dataset.pk}"


def dataset_with_key(key: str) -> Dataset:
    return Dataset.objects.get(pk=key.removeprefix("import:"))


def is_importing(dataset: Dataset) -> bool:
    return Job.objects.filter(key=import_key(dataset), kind="import", state__in=ACTIVE).exists()


def later_import_relying_on(upload: Import) -> Import | None:
    """One that has some of the same inputs, and was more than a repeat."""
    later = upload.dataset.imports.filter(change__gt=upload.change, undo=None)
    later = later.exclude(added=0, tasks=0, conflicting=0, amended=0).order_by("-change")
    return next((each for each in later if upload.change_id in each.builds_on), None)


@contextmanager
def reading(upload: Import, options: ReadOptions, path: Path | None = None) -> Iterator[Source]:
    """The upload's rows, or those of a local file or folder."""
    if path and path.is_dir():
        yield open_folder(path, options)
        return
    with path.open("rb") if path else upload.file.storage.open(upload.file.name) as file:
        yield open_source(file, upload.name, options)
