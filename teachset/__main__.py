"""The `teachset` command."""

import os
import sys
from typing import NoReturn

import django
from django.core.exceptions import ValidationError
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import OperationalError
from django.http import Http404

from teachset import __version__
from teachset.database import prepare_database

COMMANDS = [
    "demo",
    "start",
    "import",
    "undo-import",
    "export",
    "versions",
    "train",
    "suspects",
    "predict",
    "adduser",
    "reset-two-factor",
    "configure",
    "check-ledger",
    "web",
    "worker",
    "beat",
    "predictor",
    "status",
    "backup",
    "restore",
]
DJANGO_COMMANDS = ("migrate", "changepassword")


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if name in ("--version", "version"):
        return print(__version__)
    try:
        django.setup()
        if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
            return _list_commands()
        uses_database = name in COMMANDS and name != "predictor"
        if uses_database and not {"-h", "--help", "--check"} & set(sys.argv):
            prepare_database(may_migrate=name in ("start", "demo", "restore"))
        execute_from_command_line(["teachset", *sys.argv[1:]])
        sys.stdout.flush()
    except ValidationError as refusal:
        _fail(" ".join(refusal.messages))
    except Http404 as missing:
        _fail(str(missing))
    except OperationalError as error:
        _fail(f"The database failed: {error}")
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except KeyboardInterrupt:
        sys.exit(130)


def _list_commands() -> None:
    print("usage: teachset COMMAND [--help]\n")
    for name in (*COMMANDS, *DJANGO_COMMANDS):
        summary = load_command_class(get_commands()[name], name).help.partition(". ")[0]
        print(f"  {name:18}{summary.rstrip('.')}")


def _fail(message: str) -> NoReturn:
    sys.exit("Error: " + " ".join(message.split()))


if __name__ == "__main__":
    main()
