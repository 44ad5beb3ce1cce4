"""What to tell a user on whose machine Qt cannot start. Only Linux needs libraries of its own."""

import sys

PACKAGES = {
    "Debian, Ubuntu": "sudo apt install libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxcb-cursor0 "
    "libxkbcommon-x11-0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 fonts-dejavu-core",
    "Fedora": "sudo dnf install mesa-libEGL mesa-libGL fontconfig dbus-libs xcb-util-cursor "
    "libxkbcommon-x11 xcb-util-wm xcb-util-keysyms dejavu-sans-fonts",
}
NO_DISPLAY = (
    "There is no display to open the window on. Run it on a desktop, or connect with ssh -X. "
    "tdlab run, compare, solve and render need none."
)


def missing_libraries(detail: str, platform: str = sys.platform) -> str:
    if platform != "linux":
        return (
            f"Qt cannot start ({detail}). Install TD Lab again, in a new environment of its own "
            "that is made with Python from python.org."
        )
    commands = "".join(f"\n  {system}: {command}" for system, command in PACKAGES.items())
    return f"Qt cannot start, as a system library is missing ({detail}). Install its libraries:{commands}"
