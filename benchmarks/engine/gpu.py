"""One run of the engine alone on a GPU: its time, its memory, and recovery when memory is short."""

import argparse
import io
import json
import tempfile
from pathlib import Path

import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

from benchmarks.engine.wrong_labels import read
from trainer.engine import protocol
from trainer.engine.events import Reporter
from trainer.engine.run import run


def untrained(name: str, folder: Path) -> str:
    """A model of the same shape with random weights, where the real ones cannot be had."""
    network = AutoModelForSeq2SeqLM.from_config(AutoConfig.from_pretrained(name))
    network.save_pretrained(folder)
    AutoTokenizer.from_pretrained(name).save_pretrained(folder)
    return str(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="with a `split` column")
    parser.add_argument("--kind", default="pairs")
    parser.add_argument("--effort", default="standard")
    parser.add_argument("--pretrained", default="")
    parser.add_argument("--device", default="cuda", help="`cpu` gives the figure to compare with")
    parser.add_argument("--untrained", action="store_true", help="fetch no weights: for cost only")
    parser.add_argument("--gigabytes", type=float, help="let torch have only this much")
    settings = vars(parser.parse_args())
    if gigabytes := settings.pop("gigabytes"):
        total = torch.cuda.get_device_properties().total_memory
        torch.cuda.set_per_process_memory_fraction(gigabytes * 2**30 / total)

    rows = []
    for number, record in enumerate(read(settings.pop("file"))):
        outputs = record["output"] if isinstance(record["output"], list) else [record["output"]]
        rows.append(record | {"id": number, "output": outputs[0], "alternatives": outputs[1:]})
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if settings.pop("untrained"):
            settings["pretrained"] = untrained(settings["pretrained"], folder / "untrained")
        (folder / protocol.SNAPSHOT).write_text("".join(json.dumps(row) + "\n" for row in rows))
        (folder / protocol.SETTINGS).write_text(json.dumps(settings))
        run(folder, Reporter(io.StringIO()))
        result = json.loads((folder / protocol.RESULT).read_text())

    scores = {measure: result["validation"].get(measure) for measure in ("accuracy", "rouge1")}
    print(
        f"{result['device']}: {result['seconds']} s, validation {scores}, "
        f"peak {torch.cuda.max_memory_allocated() / 2**30:.1f} GB, "
        f"out of memory {torch.cuda.memory_stats().get('num_ooms', 0)} times"
    )


if __name__ == "__main__":
    main()
