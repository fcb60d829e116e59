"""The failures that the engine expects. Imports no torch."""

import errno
import os


class EngineError(Exception):
    """Its message is for the owner of the dataset: the cause, and what to do next."""


def is_for_lack_of_space(error: Exception) -> bool:
    """By its words, since safetensors reports it in an error of its own."""
    return any(os.strerror(code) in str(error) for code in (errno.ENOSPC, errno.EDQUOT))
