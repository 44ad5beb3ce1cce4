"""The command line's grammar."""

import re
from argparse import (
    SUPPRESS,
    ArgumentParser,
    BooleanOptionalAction,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.metadata import version
from typing import Any, NoReturn

from engine.cli.streams import show
from engine.core.measures import Measure
from engine.errors import InputError, suggestion
from engine.experiments.parameters import AGENT_PARAMETERS, is_of_world
from engine.files.importing.legends import DIALECTS, MEANINGS, legend_from
from engine.files.importing.maps import Choices
from engine.files.reading import Reading, built_in_worlds, open_world
from engine.files.revisions import key_and_text, typed_value, with_key, with_keys
from engine.methods import METHODS
from engine.methods.common.settings import declared_in
from engine.settings.options import SETTINGS, Settings
from engine.validation import whole

COMMANDS = {
    "run": "learn in a world, and print the result",
    "compare": "as run, for every combination of comma-separated values",
    "figure": "compute a figure of a lesson or a built-in world, or sweep a setting",
    "solve": "print the exact values, the best actions and the Q-values",
    "render": "as run, then draw the world and the curve to a PNG or SVG file",
    "check": "find the first wrong update in a program's recording, or check a finished Q table",
}
_CHOICES = {name: ", ".join(about.choices) for name, about in SETTINGS.items() if about.choices}
_CHOICES["method"] = ", ".join(METHODS)
_COMPARING = ("compare", "figure")
_CHECKED = ("method", "alpha", "gamma", "epsilon", "target_epsilon", "temperature", "initial")
"""The settings that `check` lists. It takes the others too, so that a run's options can be reused."""
_LISTED = ("method", *AGENT_PARAMETERS)


class _Parser(ArgumentParser):
    """Takes negative numbers as values, and refuses in TD Lab's own way."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        # By itself argparse takes -1e3 and -0.1,0.5 for options.
        self._negative_number_matcher = re.compile(r"-\.?\d|-inf")

    def print_help(self, file: Any = None) -> None:
        show(self.format_help().rstrip())

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def _value(text: str) -> object:
    """A number if it reads as one. The settings themselves say what is wrong with anything else."""
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text.strip()


def _count(text: str) -> object:
    return whole(_value(text))


def _values(text: str) -> list[object]:
    return [_value(part) for part in text.split(",")]


def _add_world(
    parser: ArgumentParser, takes_lists: bool = False, flag: str = "world", **options: Any
) -> None:
    names = ", ".join(built_in_worlds())
    parser.add_argument(flag, metavar="WORLD", help=f"a file, or one of: {names}", **options)
    group = parser.add_argument_group("reading the world")
    group.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="replace a key of the world file, as in slip=0 or rewards.step=-0.04"
        + (". A number can be a list, as in slip=0,0.1" if takes_lists else ""),
    )
    group.add_argument(
        "--legend",
        default="",
        metavar="SYMBOL=MEANING,...",
        help=f"what a map's symbols mean, as in X=wall,P=start. One of: {', '.join(MEANINGS)}.",
    )
    for end in "start", "goal":
        group.add_argument(
            f"--{end}",
            action="append",
            default=[],
            metavar="ROW,COLUMN",
            help=f"where the {end} is, counting from 0. Repeat it for several.",
        )
    group.add_argument("--dialect", help=f"whose legend and rules to use: {', '.join(DIALECTS)}")
    group.add_argument("--table", metavar="NAME", help="which of a file's several maps to read")


def choices_in(arguments: Namespace) -> Choices:
    legend = legend_from(arguments.legend)
    return Choices(arguments.dialect, arguments.table, legend, arguments.start, arguments.goal)


def read_world(arguments: Namespace, choices: Choices) -> Reading:
    reading = open_world(arguments.world, choices)
    return reading._replace(world=with_keys(reading.world, arguments.set))


def _add_setting(group: Any, name: str, is_varied: bool = False, is_hidden: bool = False) -> None:
    about = SETTINGS[name]
    flag, text = f"--{name.replace('_', '-')}", about.description
    text += f" One of: {_CHOICES[name]}." if name in _CHOICES else ""
    owners = [m.name for m in METHODS.values() if name in declared_in(*m.own_settings)]
    text += f" For {', '.join(owners)}." if owners else ""
    text = SUPPRESS if is_hidden else text
    if isinstance(about.default, bool):
        group.add_argument(flag, action=BooleanOptionalAction, help=text)
    elif is_varied:
        group.add_argument(flag, type=_values, metavar="A,B,...", help=text)
    else:
        group.add_argument(flag, type=_value, metavar="X", help=text)


def _add_learning(parser: ArgumentParser, varied: Sequence[str] = ()) -> None:
    group = parser.add_argument_group(
        "settings", "Those not given come from the world, else the method."
    )
    length = group.add_mutually_exclusive_group()
    for name in SETTINGS:
        _add_setting(length if name == "episodes" else group, name, is_varied=name in varied)
    length.add_argument(
        "--steps", type=_count, metavar="N", help="Steps a run, instead of episodes."
    )


def _add_runs(parser: ArgumentParser) -> None:
    parser.add_argument("--runs", type=_count, default=1, metavar="N", help="runs to average (1)")
    parser.add_argument("--threads", type=_count, metavar="N", help="by default, one a core")


def _add_measures(parser: ArgumentParser) -> None:
    names = ", ".join(measure.key for measure in Measure)
    parser.add_argument("--measure", help=f"what to report, one of: {names}")
    parser.add_argument("--state", help="for estimate and choice: ROW,COLUMN or a state's name")
    parser.add_argument("--action", help="for choice: an action's name")


def _add_change(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("changing the world in mid-run")
    group.add_argument(
        "--change",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="as --set, from --change-after on. map.3=S..G replaces row 3 of the map.",
    )
    group.add_argument(
        "--change-after", type=_count, metavar="N", help="episodes, or steps if those are counted"
    )


def changes_in(arguments: Namespace) -> dict[str, Any]:
    """The keys that --change replaces."""
    changes: dict[str, Any] = {}
    for assignment in arguments.change:
        key, text = key_and_text("--change", assignment)
        changes = with_key(changes, key, typed_value(text))
    return changes


def check_change(after: object, changes: Mapping[str, Any]) -> None:
    if changes and after is None:
        raise InputError("Say when the world changes, with --change-after N.")
    if after is not None and not changes:
        raise InputError("Say what changes, with --change KEY=VALUE.")


def _add_picture(parser: ArgumentParser, required: bool) -> None:
    parser.add_argument(
        "-o", "--output", required=required, metavar="FILE", help="a .png or .svg file to draw"
    )
    parser.add_argument("--dark", action="store_true", help="draw on a dark background")


def _add_figure(parser: ArgumentParser) -> None:
    parser.epilog = "Options replace what the figure says. --method chooses its agents."
    parser.add_argument(
        "--number", type=_count, default=1, metavar="N", help="which of a file's figures (1)"
    )
    parser.add_argument(
        "--sweep-over",
        metavar="NAME=A,B,...",
        help="put a number of the agents or the world on the x axis, as in alpha=0.1,0.5 or slip=0,0.1",
    )
    parser.add_argument(
        "--runs", type=_count, metavar="N", help="runs to average: the figure's, or else 100"
    )
    _add_picture(parser, required=False)


def sweep_in(arguments: Namespace) -> tuple[str, list[object]] | None:
    if arguments.sweep_over is None:
        return None
    name, text = key_and_text("--sweep-over", arguments.sweep_over)
    return name, _values(text)


def settings_in(arguments: Namespace) -> dict[str, Any]:
    """None for those that were not given."""
    return {name: getattr(arguments, name) for name in Settings.model_fields}


def _add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON and nothing else")


def _add_checking(parser: ArgumentParser) -> None:
    parser.epilog = "The exit status is 0 if all is right, 1 if not, and 2 for a refusal."
    parser.add_argument(
        "file", metavar="FILE", help="a recording as CSV, or a Q table as CSV or .npy"
    )
    _add_world(parser, flag="--world")
    _add_json(parser)
    parser.add_argument(
        "--actions",
        default="",
        metavar="A,B,...",
        help="a Q table's columns, as in left,down,right,up",
    )
    group = parser.add_argument_group(
        "settings", "Those not given come from the file, or else are worked out from its updates."
    )
    for name in SETTINGS:
        _add_setting(group, name, is_hidden=name not in _CHECKED)


def _command_parser(command: str) -> ArgumentParser:
    purpose = COMMANDS[command]
    parser = _Parser(prog=f"tdlab {command}", description=f"{purpose[0].upper()}{purpose[1:]}.")
    if command == "check":
        _add_checking(parser)
        return parser
    _add_world(parser, takes_lists=command in _COMPARING)
    if command == "render":
        _add_picture(parser, required=True)
    else:
        _add_json(parser)
    if command == "solve":
        parser.add_argument("--gamma", type=_value, metavar="X", help="by default, the world's")
        parser.add_argument("--policy", default="optimal", help=f"one of: {_CHOICES['policy']}")
        parser.add_argument(
            "--epsilon", type=_value, default=0.0, metavar="X", help="exploration (0)"
        )
    else:
        _add_learning(parser, _LISTED if command in _COMPARING else ())
    if command == "figure":
        _add_figure(parser)
    elif command != "solve":
        _add_runs(parser)
    if command == "run":
        parser.add_argument("--trace", metavar="FILE.csv", help="write the first run, a row a step")
        parser.add_argument(
            "--save-policy", metavar="FILE.toml", help="save the world with the policy it learned"
        )
    if command in _COMPARING:
        _add_measures(parser)
        _add_change(parser)
        parser.add_argument(
            "--csv", metavar="FILE.csv", help="write the mean curves and their margins"
        )
    return parser


def _window_parser() -> ArgumentParser:
    usages = {name: f"{name} {'FILE' if name == 'check' else 'WORLD'}" for name in COMMANDS}
    listing = "\n".join(f"  tdlab {usages[name]:<15} {text}" for name, text in COMMANDS.items())
    parser = _Parser(
        prog="tdlab",
        description="Open the TD Lab window, on the cliff walk unless a world is named.",
        epilog=f"without a window (each takes --help):\n{listing}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    _add_world(parser, nargs="?")
    parser.add_argument("--version", action="store_true", help="print the version")
    return parser


def _take_world_lists(arguments: Namespace) -> None:
    """Move those of --set that list several values for a number to `world_lists`."""
    single, arguments.world_lists = [], {}
    for assignment in arguments.set:
        key, text = key_and_text("--set", assignment)
        if is_of_world(key) and "," in text and not text.lstrip().startswith(("[", "{")):
            arguments.world_lists[key] = [typed_value(part) for part in text.split(",")]
        else:
            single.append(assignment)
    arguments.set = single


def installed_version() -> str:
    with suppress(ModuleNotFoundError):
        return version("tdlab")
    return "(not installed)"


def parse(arguments: Sequence[str]) -> Namespace:
    """The result's `command` is None for the window."""
    if arguments and arguments[0] in COMMANDS:
        command = arguments[0]
        parsed = _command_parser(command).parse_args(arguments[1:], Namespace(command=command))
        if command in _COMPARING:
            _take_world_lists(parsed)
        return parsed
    if len(arguments) > 1 and not (arguments[0].startswith("-") or arguments[1].startswith("-")):
        raise InputError(
            f"There is no command '{arguments[0]}'. {suggestion(arguments[0], COMMANDS)}"
        )
    return _window_parser().parse_args(arguments, Namespace(command=None))
