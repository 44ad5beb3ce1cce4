"""Running a command, and turning what goes wrong into a message and an exit status."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from importlib import import_module

from engine.cli.arguments import installed_version, parse
from engine.errors import InputError

REFUSED, INTERRUPTED = 2, 130


def main(arguments: Sequence[str], draw: Callable[[Namespace], int]) -> int:
    """`draw` carries out the commands that need Qt: the window and `render`."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        parsed = parse(arguments)
        if getattr(parsed, "version", False):
            print(f"TD Lab {installed_version()}")
            return 0
        if parsed.command in (None, "render"):
            return draw(parsed)
        getattr(import_module("engine.cli.commands"), parsed.command)(parsed)
        sys.stdout.flush()
    except InputError as error:
        print(f"tdlab: {error}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        print("tdlab: interrupted.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has gone. Without this, Python complains again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
