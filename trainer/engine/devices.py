"""Everything that differs between the CPU and CUDA."""

import torch

from trainer.engine.errors import EngineError


def choose_device(wanted: str) -> torch.device:
    if wanted != "cpu" and torch.cuda.is_available():
        torch.set_float32_matmul_precision("high")
        return torch.device("cuda")
    if wanted == "cuda":
        raise EngineError("This run asks for a GPU, and torch finds none. Train on the CPU.")
    torch.set_flush_denormal(True)  # vanishing gradients would otherwise slow each step severalfold
    return torch.device("cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the GPU has it. Never float16, in which T5 overflows."""
    enabled = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)
