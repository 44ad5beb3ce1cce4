"""The colours of the light and the dark look."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from engine.notation.symbols import Role


@dataclass(frozen=True, eq=False)
class Theme:
    """One look's colours."""

    dark: bool
    window: str
    paper: str
    text: str
    muted: str
    line: str
    accent: str
    floor: str
    wall: str
    warning: str
    notice: str
    roles: dict[Role, str]

    def of_role(self, role: Role | None) -> QColor:
        return QColor(self.line if role is None else self.roles.get(role, self.text))

    def of_series(self, colour: str, shade: float | None = None) -> QColor:
        """A method's colour, turned in hue by a shade, or the text's where there is none."""
        base = QColor(colour or self.text)
        if not shade:
            return base
        hue = (base.hslHueF() + 0.3 * shade) % 1
        return QColor.fromHslF(hue, base.hslSaturationF(), base.lightnessF() + 0.1 * shade)


def _roles(*colours: str) -> dict[Role, str]:
    roles = (Role.OLD, Role.REWARD, Role.FUTURE, Role.TARGET, Role.ERROR, Role.NEW)
    return dict(zip(roles, colours, strict=True))


LIGHT = Theme(
    False, "#f3f4f6", "#ffffff", "#1d2430", "#626c7a", "#cfd4db", "#2563c9",
    "#eceef1", "#3d4552", "#b3261e", "#e8f0fd",
    _roles("#1565d8", "#b85c00", "#c2188f", "#00796b", "#7448c8", "#1d2430"),
)  # fmt: skip
DARK = Theme(
    True, "#23262d", "#191b21", "#e6e9ee", "#9ba4b2", "#414752", "#4d8fec",
    "#2b2f38", "#8a93a1", "#ff8a80", "#22304a",
    _roles("#6db3ff", "#ffab40", "#ff7ad1", "#4dd0b8", "#b79dff", "#e6e9ee"),
)  # fmt: skip

LOOKS = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


def current() -> Theme:
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def faded(colour: QColor | str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def apply_look(look: str) -> None:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if look == "dark" or (look == "system" and system_is_dark) else LIGHT
    buttons = QColor(theme.floor if theme.dark else theme.window)
    palette, role = QPalette(buttons, QColor(theme.window)), QPalette.ColorRole
    for colour, roles in {
        theme.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "#353a45" if theme.dark else theme.paper: (role.Base, role.ToolTipBase),
        theme.floor: (role.AlternateBase,),
        theme.accent: (role.Highlight, role.Accent, role.Link),
        theme.muted: (role.PlaceholderText,),
        theme.line: (role.Mid,),
    }.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    palette.setColor(role.HighlightedText, QColor("white"))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(theme.muted, 0.6))
    QApplication.setPalette(palette)
