"""Backs up a large site on SQLite, restores that to PostgreSQL, and compares their exports.

python -m benchmarks.data.backup --postgres URL [--rows 1000000]
"""

import argparse
import hashlib

from benchmarks.data import sites
from benchmarks.data.rows import write_jsonl


def show(site: sites.Site, name: str, *command: object) -> None:
    cost = site.measure(*command)
    print(f"| {name} | {cost.seconds:.0f} s | {cost.cpu_seconds:.1f} s | {cost.megabytes:.0f} MB |")


def digest_of_export(site: sites.Site) -> str:
    site.command("export", "pairs", "--output", site.folder / "export.jsonl")
    with (site.folder / "export.jsonl").open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", required=True, help="a server on which to make databases")
    parser.add_argument("--rows", type=int, default=1_000_000)
    options = parser.parse_args()

    with sites.fresh_site("") as old, sites.fresh_site(options.postgres) as new:
        old.measure("import", "pairs", write_jsonl(old.folder / "pairs.jsonl", options.rows))
        backup = old.folder / "site.zip"
        print("| | Time | The command's CPU | Peak memory |\n|---|---|---|---|")
        show(old, "Back up SQLite", "backup", backup)
        show(new, "Restore to PostgreSQL", "restore", backup)
        show(new, "Back up PostgreSQL", "backup", new.folder / "site.zip")
        print(f"The backup has {backup.stat().st_size / 1e6:.0f} MB.")
        if digest_of_export(old) != digest_of_export(new):
            raise SystemExit("The two sites export different examples.")


if __name__ == "__main__":
    main()
