"""Yoyodyne's model of the same examples, and what its predictions cost."""

import json
import os
from pathlib import Path

from benchmarks.commands import Finished, timed
from benchmarks.engine.site import Record
from benchmarks.engine.yoyodyne import configuration


class Yoyodyne:
    def __init__(self, program: Path, folder: Path, records: list[Record]) -> None:
        self.program, self.folder = program, folder
        for split in ("train", "validation"):
            lines = [f"{r['input']}\t{r['output']}\n" for r in records if r["split"] == split]
            (folder / f"{split}.tsv").write_text("".join(lines))
        self._run("fit", configuration(folder, seed=0))

    def predict(self, inputs: list[str], batch_size: int) -> tuple[list[str], float, float]:
        """Its outputs, and the seconds and CPU seconds of predicting alone."""
        asked, answered = self.folder / "asked.tsv", self.folder / "answered.txt"
        asked.write_text("".join(f"{text}\n" for text in inputs))
        data = {"predict": str(asked), "target_col": 0, "batch_size": batch_size}
        settings = {
            "model": configuration(self.folder, seed=0)["model"],
            "data": {"model_dir": str(self.folder / "model"), **data},
            "ckpt_path": str(next(self.folder.rglob("*.ckpt"))),
            "prediction": {"path": str(answered)},
            "trainer": {
                "accelerator": "cpu",
                "enable_progress_bar": False,
                "logger": {"class_path": "lightning.pytorch.loggers.CSVLogger"},
                "callbacks": [{"class_path": "benchmarks.serving.stopwatch.Stopwatch"}],
            },
        }
        seconds, cpu_seconds = map(float, self._run("predict", settings).stdout.split()[-2:])
        return answered.read_text().splitlines(), seconds, cpu_seconds

    def _run(self, verb: str, settings: dict[str, object]) -> Finished:
        file = self.folder / f"{verb}.yaml"
        file.write_text(json.dumps(settings))
        environment = {"OMP_NUM_THREADS": "1", "PYTHONPATH": str(Path(__file__).parents[2])}
        return timed([self.program, verb, "--config", file], os.environ | environment)
