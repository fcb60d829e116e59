"""Loads a model by hub name or folder, without running its code or unpickling anything."""

from pathlib import Path
from typing import Any

import torch
import transformers

from trainer.engine.errors import EngineError
from trainer.engine.pretrained.kernels import speed_up


def fetch(name: str | Path) -> tuple[Any, Any]:
    """The network and its tokenizer."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        network = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            name, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except Exception as error:  # the hub, the HTTP client and each tokenizer raise their own
        cause = str(error).strip().partition("\n")[0][:200]
        raise EngineError(
            f"The model {name} could not be fetched ({cause}). Check the name and the connection, "
            "or give a folder that holds a seq2seq model with safetensors weights."
        ) from error
    speed_up(network)
    return network, tokenizer
