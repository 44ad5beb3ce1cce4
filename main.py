"""TD Lab's entry point: `python main.py`, or `tdlab` once installed."""

import sys
from importlib import import_module

from engine.cli.main import main as run_command


def main() -> int:
    return run_command(sys.argv[1:], lambda parsed: import_module("gui.launch").launch(parsed))


if __name__ == "__main__":
    sys.exit(main())
