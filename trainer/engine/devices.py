"""Everything that differs between the CPU and CUDA."""

import ctypes
import platform

import torch

from trainer.engine.errors import EngineError


def choose_device(wanted: str) -> torch.device:
    if wanted != "cpu" and torch.cuda.is_available():
        torch.set_float32_matmul_precision("high")
        torch.linalg.eigh(torch.eye(2, device="cuda"))  # its library cannot load from two threads
        return torch.device("cuda")
    if wanted == "cuda":
        raise EngineError("This run asks for a GPU, and torch finds none. Train on the CPU.")
    _keep_freed_memory()
    torch.set_flush_denormal(True)  # vanishing gradients would otherwise slow each step severalfold
    return torch.device("cpu")


def mixed_precision(device: torch.device, *, on_cpu: bool = False) -> torch.autocast:
    """bfloat16 where the hardware has it. Never float16, in which T5 overflows."""
    if device.type == "cuda":
        enabled = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        enabled = on_cpu and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)


def _keep_freed_memory() -> None:
    """glibc returns each large tensor to the system, and a step then waits on page faults."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, top_pad, mmap_threshold = -1, -2, -3
        for option, megabytes in ((trim_threshold, 256), (top_pad, 64), (mmap_threshold, 32)):
            ctypes.CDLL(None).mallopt(option, megabytes << 20)
