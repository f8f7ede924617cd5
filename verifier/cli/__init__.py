"""The `verify` command. Each subcommand is a module here, imported only when it is used."""

import gc
import os
import sys
from typing import NoReturn


def main() -> NoReturn:
    # A run makes many objects and almost no cycles, and tearing them down would only delay the exit.
    gc.set_threshold(2_000_000, 2, 10)
    from verifier.cli.statuses import run

    os._exit(run(sys.argv[1:]))
