"""The colours of the light and the dark look."""

from dataclasses import dataclass
from functools import cache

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
        """A method's colour, or the text's where there is none, made to stand out from the paper.

        Shades run from the faintest that does so to the strongest, turning in hue on the way.
        """
        base = QColor(colour or self.text)
        faintest, strongest = (0.15, 0.75) if self.dark else (0.28, 0.04)
        if shade is None:
            least, most = sorted((faintest, 1.0 if self.dark else 0.0))
            wanted = min(max(luminance(base), least), most)
            return base if wanted == luminance(base) else _with_luminance(base.rgb(), 0.0, wanted)
        # Lightness looks even where the cube root of luminance is.
        wanted = ((1 - shade) * faintest ** (1 / 3) + shade * strongest ** (1 / 3)) ** 3
        return _with_luminance(base.rgb(), 0.16 * (shade - 0.5), wanted)


def luminance(colour: QColor) -> float:
    """As WCAG defines it."""
    parts = colour.redF(), colour.greenF(), colour.blueF()
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


@cache
def _with_luminance(rgb: int, turn: float, wanted: float) -> QColor:
    base = QColor(rgb)
    hue, saturation = (max(base.hslHueF(), 0) + turn) % 1, base.hslSaturationF()
    ladder = (QColor.fromHslF(hue, saturation, step / 200) for step in range(201))
    return min(ladder, key=lambda colour: abs(luminance(colour) - wanted)).toRgb()


def _roles(*colours: str) -> dict[Role, str]:
    roles = (Role.OLD, Role.REWARD, Role.FUTURE, Role.TARGET, Role.ERROR, Role.NEW)
    return dict(zip(roles, colours, strict=True))


LIGHT = Theme(
    False, "#f3f4f6", "#ffffff", "#1d2430", "#626c7a", "#cfd4db", "#2563c9",
    "#eef0f3", "#2a303a", "#b3261e", "#e8f0fd",
    _roles("#1565d8", "#b85c00", "#c2188f", "#00796b", "#7448c8", "#1d2430"),
)  # fmt: skip
DARK = Theme(
    True, "#23262d", "#191b21", "#e6e9ee", "#9ba4b2", "#414752", "#4d8fec",
    "#3b414c", "#08090c", "#ff8a80", "#22304a",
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
    buttons = QColor("#2b2f38" if theme.dark else theme.window)
    palette, role = QPalette(buttons, QColor(theme.window)), QPalette.ColorRole
    for colour, *roles in (
        (theme.text, role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        ("#353a45" if theme.dark else theme.paper, role.Base, role.ToolTipBase),
        (theme.paper, role.AlternateBase),
        (theme.accent, role.Highlight, role.Accent, role.Link),
        (theme.muted, role.PlaceholderText),
        (theme.line, role.Mid),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    palette.setColor(role.HighlightedText, QColor("white"))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(theme.muted, 0.6))
    QApplication.setPalette(palette)
