"""Model folders: `load(folder).predict(["1193"])`. They hold safetensors and JSON only."""

import json
import shutil
from pathlib import Path

from safetensors import SafetensorError

from trainer.engine.errors import EngineError
from trainer.engine.interface import Answer, Explanation, Model
from trainer.engine.scratch.ensemble import Ensemble
lazy from trainer.engine.pretrained.model import FineTuned

__all__ = ["Answer", "Explanation", "Model", "load", "save"]

FORMAT = 1
MANIFEST = "teachset.json"


def save(model: Model, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)  # a killed run may have left half of one
    folder.mkdir()
    manifest = {"format": FORMAT, "family": model.family, **model.save(folder)}
    (folder / MANIFEST).write_text(json.dumps(manifest))


def load(folder: Path) -> Model:
    """The model in that folder, on the CPU."""
    try:
        manifest = json.loads((folder / MANIFEST).read_text())
        if manifest["format"] != FORMAT:
            raise EngineError(
                f"The model in {folder} has format {manifest['format']}, and this version of "
                f"Teachset reads format {FORMAT}. Train it again."
            )
        if manifest["family"] == "pretrained":
            return FineTuned.load(folder, manifest)
        return Ensemble.load(folder, manifest)
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise EngineError(f"There is no usable model in {folder}. Train it again.") from error
