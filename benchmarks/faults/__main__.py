"""Break a site again and again while simulated people work, then hold it to their own records.

python -m benchmarks.faults [--rounds 8] [--only embedded|production] [--out FOLDER]

It needs Linux, and for the production set-up the programs of PostgreSQL and Redis.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SET_UPS = ("embedded", "production")
# In namespaces of its own, the drill can mount a small disk, and can neither see other processes
# nor leave one behind.
APART = ["unshare", "--mount", "--pid", "--ipc", "--fork", "--mount-proc", "--kill-child"]
if os.geteuid():
    APART += ["--map-current-user", "--keep-caps"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=8, help="each has every fault once")
    parser.add_argument("--only", choices=SET_UPS)
    parser.add_argument("--out", type=Path, help="a folder for the site's log and the evidence")
    options = parser.parse_args()

    out = options.out or Path(tempfile.mkdtemp(prefix="drill-"))
    drill = [*APART, sys.executable, "-m", "benchmarks.faults.drill"]
    with tempfile.TemporaryDirectory() as disk:
        side_by_side = [
            subprocess.Popen([*drill, set_up, str(options.rounds), out / set_up, disk])
            for set_up in ([options.only] if options.only else SET_UPS)
        ]
        statuses = [each.wait() for each in side_by_side]
    print(f"The logs and the evidence are in {out}.")
    return int(any(statuses))


if __name__ == "__main__":
    sys.exit(main())
