"""TD Lab's entry point: `python main.py`, or `tdlab` once installed."""

import gc
import sys
from importlib import import_module


def main() -> int:
    # Collecting garbage while the libraries load, and again on leaving, would take a fifth of a short
    # command's time. The commands make next to none, and the window collects its own.
    gc.disable()
    run = import_module("engine.cli.main").main
    status = run(sys.argv[1:], lambda parsed: import_module("gui.launch").launch(parsed))
    gc.freeze()
    return int(status)


if __name__ == "__main__":
    sys.exit(main())
