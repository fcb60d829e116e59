"""A run's checkpoint and model in storage."""

import shutil
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage

from curation.models import Dataset
from trainer.models import Run
from trainer.queries import published_runs

MODELS_KEPT = 3  # per dataset and direction, the served one first


def store(path: Path, name: str) -> str:
    with path.open("rb") as file:
        return default_storage.save(name, File(file))


def fetch(name: str, path: Path) -> None:
    with default_storage.open(name) as stored, path.open("wb") as file:
        shutil.copyfileobj(stored, file)


def store_folder(folder: Path, name: str) -> None:
    for path in folder.rglob("*"):
        if path.is_file():
            store(path, f"{name}/{path.relative_to(folder)}")


def delete_folder(name: str) -> None:
    if not default_storage.exists(name):
        return
    folders, files = default_storage.listdir(name)
    for folder in folders:
        delete_folder(f"{name}/{folder}")
    for file in files:
        default_storage.delete(f"{name}/{file}")
    default_storage.delete(name)


def model_folder(run: Run) -> Path:
    return Path(default_storage.path(run.model))


def prune(dataset: Dataset, *, reverse: bool) -> None:
    """Once a run is published, nothing before it will be resumed, and old models can go."""
    published = published_runs(dataset, reverse=reverse)
    runs = dataset.runs.filter(reverse=reverse, number__lte=published[0].number)
    kept = list(published.values_list("pk", flat=True)[:MODELS_KEPT])
    for run in runs.exclude(checkpoint=""):
        runs.filter(pk=run.pk).update(checkpoint="")
        default_storage.delete(run.checkpoint)
    for run in runs.exclude(model="").exclude(pk__in=kept):
        runs.filter(pk=run.pk).update(model="")
        delete_folder(run.model)
