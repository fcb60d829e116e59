"""CPU time to 99.5% validation accuracy on Roman numerals, beside Yoyodyne on the same data.

Both are whole commands, start-up included. Yoyodyne stops at the first epoch that gets there,
and has one thread, which is its cheapest. Teachset runs to its end, and also scores every label.
"""

import argparse
import csv
import json
import os
import tempfile
from pathlib import Path

from benchmarks.commands import Finished, timed
from benchmarks.engine import roman
from benchmarks.engine.site import Record, fresh_site

TARGET = 0.995
ROUNDING = 1e-4
MOST_EPOCHS = 60


def configuration(folder: Path, seed: int) -> dict[str, object]:
    encoder = {"class_path": "yoyodyne.models.modules.LSTMEncoder"}
    sizes = {"embedding_size": 300, "hidden_size": 100}
    stop = {"monitor": "val_accuracy", "mode": "max", "patience": MOST_EPOCHS}
    return {
        "seed_everything": seed,
        "data": {
            "model_dir": str(folder / "model"),
            "train": str(folder / "train.tsv"),
            "val": str(folder / "validation.tsv"),
            "batch_size": 32,
        },
        "model": {
            "class_path": "yoyodyne.models.SoftAttentionLSTMModel",
            "init_args": {
                "embedding_size": sizes["embedding_size"],
                "decoder_hidden_size": sizes["hidden_size"],
                "source_encoder": encoder | {"init_args": sizes},
                "optimizer": {"class_path": "torch.optim.Adam", "init_args": {"lr": 1e-3}},
            },
        },
        "trainer": {
            "accelerator": "cpu",
            "max_epochs": MOST_EPOCHS,
            "enable_progress_bar": False,
            "logger": {"class_path": "lightning.pytorch.loggers.CSVLogger"},
            "callbacks": [
                {
                    "class_path": "lightning.pytorch.callbacks.EarlyStopping",
                    "init_args": stop | {"stopping_threshold": TARGET - ROUNDING},
                }
            ],
        },
    }


def run_yoyodyne(program: Path, records: list[Record], seed: int) -> tuple[list[float], Finished]:
    """Its validation accuracy after each epoch, and what that took."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for split in ("train", "validation"):
            lines = [f"{r['input']}\t{r['output']}\n" for r in records if r["split"] == split]
            (folder / f"{split}.tsv").write_text("".join(lines))
        (folder / "fit.yaml").write_text(json.dumps(configuration(folder, seed)))
        command = [program, "fit", "--config", folder / "fit.yaml"]
        cost = timed(command, os.environ | {"OMP_NUM_THREADS": "1"})
        [metrics] = folder.rglob("metrics.csv")
        rows = csv.DictReader(metrics.read_text().splitlines())
        return [float(row["val_accuracy"]) for row in rows if row["val_accuracy"]], cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="`yoyodyne`, in an environment of its own")
    program = parser.parse_args().program

    ratios = []
    for seed in roman.SEEDS:
        records = [record for record in roman.records(seed) if record["split"] != "test"]
        curve, their_cost = run_yoyodyne(program, records, seed)
        with fresh_site() as site:
            site.add(records)
            result, our_cost = site.train("--seed", str(seed))
        print(
            f"seed {seed}: Yoyodyne {max(curve):.1%} in {len(curve)} epochs, "
            f"{their_cost.cpu_seconds:.1f} CPU s; Teachset "
            f"{result['validation']['accuracy']:.1%}, {our_cost.cpu_seconds:.1f} CPU s",
            flush=True,
        )
        if min(max(curve), result["validation"]["accuracy"]) >= TARGET - ROUNDING:
            ratios.append(their_cost.cpu_seconds / our_cost.cpu_seconds)
    print(
        "Yoyodyne's CPU time over Teachset's, where both got there:", *(f"{r:.1f}" for r in ratios)
    )


if __name__ == "__main__":
    main()
