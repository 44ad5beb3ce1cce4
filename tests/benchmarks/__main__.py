"""The benchmarks. Run them on an idle machine with a display:

python -m tests.benchmarks [GROUP ...] [--peer COMMAND ...]
"""

import argparse
import json
import os
import platform
import subprocess
import sys
from importlib import import_module

import engine
from engine.tasks import precompile
from tests.benchmarks.measuring import show

GROUPS = (
    "loop",
    "methods",
    "later",
    "solver",
    "history",
    "files",
    "checking",
    "graphs",
    "lessons",
    "window",
    "startup",
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="*", help=f"by default {', '.join(GROUPS)}; also: memory")
parser.add_argument(
    "--peer",
    action="append",
    default=[],
    help="a command to time beside `loop`, which prints JSON lines with "
    "`peer`, `case`, `algo` and steps a second as `wall`",
)
arguments = parser.parse_args()

print(f"{platform.platform()}, Python {platform.python_version()}, {os.cpu_count()} cores")
# The compiler's memory is never given back, so it works in a process of its own, as in the app.
variants = [f"{name}:{width}" for width in (4, 8, 16) for name in engine.METHODS]
subprocess.run(
    [sys.executable, "-m", precompile.__name__, precompile.SOLVER, *variants], check=True
)
for command in arguments.peer:
    for line in subprocess.check_output(command, shell=True, text=True).splitlines():
        case = json.loads(line)
        show(
            f"{case['peer']}, {case['case']}, {case['algo']}", f"{case['wall'] / 1e6:.1f} M steps/s"
        )
for group in arguments.groups or GROUPS:
    print(f"\n{group}")
    import_module(f"tests.benchmarks.{group}").main()
