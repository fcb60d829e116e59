"""Failures that say nothing against the work itself, and that pass."""

import errno

from django.db import InterfaceError, OperationalError


class StorageAway(OSError):
    """The server that holds the files did not answer."""


def outage_behind(error: BaseException | None) -> str:
    """A sentence that anyone may read, or "" for an error of another kind."""
    if isinstance(error, OperationalError | InterfaceError):
        return "The database is away or full."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full."
    if isinstance(error, StorageAway):
        return "The file storage is away."
    return ""
