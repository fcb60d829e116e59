"""Makes sure that every process sees the same files. A model stored elsewhere would be lost."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from curation.models import Import
from trainer.files import files_in, store
from trainer.models import Run

MARK = "teachset.txt"


def prepare_files() -> None:
    """Marks the storage as this site's, and brings the folder's files into a new bucket."""
    if settings.BUCKET:
        bucket: Any = default_storage
        bucket.create()
        _move_into_bucket(Path(settings.MEDIA_ROOT))
    if not default_storage.exists(MARK):
        if (names := named_files()) and not any(map(files_at, names)):
            raise ValidationError(
                f"The database names files that are not in {place()}. Check TEACHSET_HOME and "
                f"TEACHSET_STORAGE_URL. If they are lost, put an empty {MARK} there to go on."
            )
        default_storage.save(MARK, ContentFile(b"A Teachset site keeps its files here.\n"))


def require_files() -> None:
    if not settings.IS_EMBEDDED and not default_storage.exists(MARK):
        raise ValidationError(
            f"The site's files are not in {place()}. On another machine, set the site's "
            "TEACHSET_STORAGE_URL. On the site's own, run `teachset migrate`."
        )


def place() -> str:
    return (
        f"the bucket {settings.BUCKET['bucket_name']}"
        if settings.BUCKET
        else str(settings.MEDIA_ROOT)
    )


def named_files() -> set[str]:
    """The files and folders that rows refer to, but for checkpoints, which a run can do without."""
    columns = [(Import, "file"), (Run, "model"), (Run, "record")]
    return {
        name
        for model, column in columns
        for name in model._default_manager.exclude(**{column: ""}).values_list(column, flat=True)
    }


def files_at(name: str) -> list[str]:
    """That file, or those in that folder. None if it is gone."""
    try:
        return [f"{name}/{file}" for file in files_in(name)]
    except FileNotFoundError, NotADirectoryError:
        return [name] if default_storage.exists(name) else []


def _move_into_bucket(folder: Path) -> None:
    """It can be repeated after an interruption, since an object arrives whole or not at all."""
    for path in sorted(folder.rglob("*")):
        name = str(path.relative_to(folder))
        if path.is_file() and name != MARK and not default_storage.exists(name):
            store(path, name)
    if folder.exists():
        folder.rename(folder.with_name(f"files-moved-{timezone.now():%Y%m%d-%H%M%S}"))
