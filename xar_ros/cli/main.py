"""Entry point of `xar`.

A subcommand is a module of this package with a docstring, whose first line is its help, and the
functions `add_arguments(parser)` and `run(args)`. It keeps heavy imports inside `run`.
"""

import argparse
import atexit
import gc
import importlib
import os
import pkgutil
import signal
import sys
from collections.abc import Sequence

from xar_ros import cli
from xar_ros.errors import XarError


def build_parser() -> argparse.ArgumentParser:
    """Return the parser of `xar`. Each subcommand sets `run` to its function."""
    parser = argparse.ArgumentParser(
        prog="xar", description="A robot that works out what you believe, and explains itself."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for _, name, _ in pkgutil.iter_modules(cli.__path__):
        if name.startswith("_") or name == "main":
            continue
        module = importlib.import_module(f"{cli.__name__}.{name}")
        description = module.__doc__ or ""
        command = commands.add_parser(
            name,
            help=description.partition("\n")[0],
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand, and return the exit status.

    Args:
        argv: the arguments. Without them this is the program itself, and takes its own.
    """
    if argv is None:
        # BLAS's threads would spin as they start, and at the end no garbage needs collecting.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        atexit.register(gc.freeze)
    try:
        args = build_parser().parse_args(argv)
        status = args.run(args) or 0
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # The reader has gone, as with `| head`: keep Python's last flush quiet too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (XarError, OSError) as error:
        print(f"xar: {error}", file=sys.stderr)
        return 1
    return status
