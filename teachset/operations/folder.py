"""The storage of a site without a bucket."""

import os
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage


class Folder(FileSystemStorage):
    def _save(self, name: str, content: Any) -> str:
        """Or after a power cut, a committed row could name a model that is empty."""
        stored: str = super()._save(name, content)  # type: ignore[misc]
        for part in (Path(stored), *Path(stored).parents):
            descriptor = os.open(Path(self.location) / part, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        return stored
