"""Running a command, and turning what goes wrong into a message and an exit status."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from importlib import import_module

from engine.cli.arguments import installed_version, parse
from engine.cli.streams import prepare_streams, remark, show
from engine.errors import InputError

REFUSED, INTERRUPTED = 2, 130


def main(arguments: Sequence[str], draw: Callable[[Namespace], int]) -> int:
    """`draw` carries out the commands that need Qt: the window, and those that draw a picture."""
    prepare_streams()
    try:
        parsed = parse(arguments)
        if getattr(parsed, "version", False):
            show(f"TD Lab {installed_version()}")
            return 0
        if parsed.command is None or getattr(parsed, "output", None) is not None:
            return draw(parsed)
        result = getattr(import_module("engine.cli.commands"), parsed.command)(parsed)
    except InputError as error:
        remark(f"tdlab: {error}")
        return REFUSED
    except KeyboardInterrupt:
        remark("tdlab: interrupted.")
        return INTERRUPTED
    return result if isinstance(result, int) else 0
