"""The training process: `python -P -m trainer.engine FOLDER`. See `protocol`."""

import os
import select
import sys
import threading
from pathlib import Path

from trainer.engine.errors import EngineError, is_for_lack_of_space
from trainer.engine.events import Reporter
from trainer.engine.protocol import DISK_FULL
lazy from trainer.engine.run import run  # takes seconds, during which cancel works

HEARTBEAT_SECONDS = 0.5


def main(folder: Path) -> int:
    # Libraries print now and then. Events keep the real stdout; all else goes to stderr.
    reporter = Reporter(os.fdopen(os.dup(1), "w"))
    os.dup2(2, 1)
    threading.Thread(target=keep_in_touch, args=[reporter], daemon=True).start()

    # OpenMP threads spin while they wait, which is ruinous when the site needs a core too.
    os.environ.setdefault("GOMP_SPINCOUNT", "5000")
    try:
        run(folder, reporter)
    except EngineError as error:
        reporter.send({"event": "failure", "message": str(error)})
        return 1
    except Exception as error:
        if not is_for_lack_of_space(error):
            raise
        return DISK_FULL
    return 0


def keep_in_touch(reporter: Reporter) -> None:
    """Report progress until the parent hangs up, then end the process wherever it is."""
    try:
        while not select.select([0], [], [], HEARTBEAT_SECONDS)[0] or os.read(0, 1024):
            reporter.heartbeat()
    finally:
        os._exit(1)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python -P -m trainer.engine FOLDER")
    os._exit(main(Path(sys.argv[1])))  # every file is closed; tearing torch down only wastes time
