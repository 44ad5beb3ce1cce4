"""Starting Qt, for the window or for drawing a picture, with advice where Qt alone would abort."""

import ctypes
import os
import sys
from argparse import Namespace
from importlib import import_module
from pathlib import Path
from typing import Any

from engine.errors import InputError
from gui.requirements import NO_DISPLAY, missing_libraries


def _why_no_platform(message: str) -> str:
    """Qt's own message blames the same library whatever is wrong, so the loader is asked."""
    if sys.platform != "linux":
        return message
    core = import_module("PySide6.QtCore")
    plugins = Path(core.QLibraryInfo.path(core.QLibraryInfo.LibraryPath.PluginsPath))
    try:
        ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
    except OSError as error:
        return missing_libraries(str(error))
    return NO_DISPLAY


def _start_qt(headless: bool) -> Any:
    try:
        core, widgets = import_module("PySide6.QtCore"), import_module("PySide6.QtWidgets")
    except ImportError as error:
        raise InputError(missing_libraries(str(error))) from None

    def on_message(kind: object, context: object, message: str) -> None:
        if kind == core.QtMsgType.QtFatalMsg:
            print(f"tdlab: {_why_no_platform(message)}", file=sys.stderr, flush=True)
            os._exit(2)  # Qt aborts as soon as this returns.

    # Only Linux needs telling that there is no screen, and only there does that platform find fonts.
    platform = ["-platform", "offscreen"] if headless and sys.platform == "linux" else []
    core.qInstallMessageHandler(on_message)
    app = widgets.QApplication.instance() or widgets.QApplication(["tdlab", *platform])
    core.qInstallMessageHandler(None)
    return app


def launch(arguments: Namespace) -> int:
    rendering = arguments.command is not None
    app = _start_qt(headless=rendering)
    module = import_module("gui.export.render" if rendering else "gui.application")
    return int(module.main(app, arguments))
