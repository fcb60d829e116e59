"""A downloaded model, with no site: `load("roman-run-3.zip").predict(["1193"])`."""

import os
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from trainer.engine import models
from trainer.engine.errors import EngineError


def load(path: str | os.PathLike[str]) -> models.Model:
    """From the downloaded ZIP file, or from the folder that it unpacks to."""
    if Path(path).is_dir():
        return models.load(Path(path))
    try:
        with zipfile.ZipFile(path) as archive, TemporaryDirectory() as folder:
            archive.extractall(folder)
            return models.load(Path(folder))
    except zipfile.BadZipFile:
        raise EngineError(f"{path} is not a model's ZIP file. Download it again.") from None
