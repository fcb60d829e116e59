"""A run's files in storage, which may be a folder or a bucket."""

import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage


def store(path: Path, name: str) -> str:
    with path.open("rb") as file:
        return default_storage.save(name, File(file))


def fetch(name: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with default_storage.open(name) as stored, path.open("wb") as file:
        shutil.copyfileobj(stored, file)


def store_folder(folder: Path, name: str) -> None:
    for path in folder.rglob("*"):
        if path.is_file():
            store(path, f"{name}/{path.relative_to(folder)}")


def delete_folder(name: str) -> None:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(name)
        for folder in folders:
            delete_folder(f"{name}/{folder}")
        for file in files:
            default_storage.delete(f"{name}/{file}")
        default_storage.delete(name)


def local_folder(name: str) -> Path:
    """The stored folder itself if it is on this machine, or else a copy in the cache."""
    if isinstance(default_storage, FileSystemStorage):
        return Path(default_storage.path(name))
    cache = Path(settings.MODEL_CACHE)
    folder = cache / name.replace("/", "-")
    if not folder.is_dir():
        cache.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=cache) as draft:
            for file in files_in(name):
                fetch(f"{name}/{file}", Path(draft, "whole", file))
            with suppress(OSError):  # another process was faster, or there is nothing to fetch
                Path(draft, "whole").rename(folder)
    with suppress(FileNotFoundError):
        os.utime(folder)
        by_last_use = sorted(cache.glob("[!.]*"), key=lambda path: -path.stat().st_mtime_ns)
        for unused in by_last_use[2 * settings.MODELS_LOADED :]:
            shutil.rmtree(unused)
    return folder


def zipped(name: str) -> IO[bytes]:
    """A temporary file. Weights do not compress, so they are only packed."""
    packed = tempfile.TemporaryFile()  # noqa: SIM115 - the caller closes it
    with zipfile.ZipFile(packed, "w") as archive:
        for file in files_in(name):
            with (
                default_storage.open(f"{name}/{file}") as stored,
                archive.open(file, "w", force_zip64=True) as member,
            ):
                shutil.copyfileobj(stored, member)
    packed.seek(0)
    return packed


def files_in(name: str) -> Iterator[str]:
    folders, files = default_storage.listdir(name)
    yield from files
    for folder in folders:
        yield from (f"{folder}/{file}" for file in files_in(f"{name}/{folder}"))
