"""What a wheel, two fingers or a pinch ask of a view."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QInputDevice, QWheelEvent

_NOTCH = 120
_PIXELS_A_NOTCH = 60
_SAME_SWIPE_MS = 400


class Scrolling:
    """Tells a wheel, which zooms, from two fingers, which pan.

    A Mac marks a swipe with phases. Windows sends it as a wheel that turns by less than a notch, and
    a pinch as a wheel with Ctrl held.
    """

    def __init__(self) -> None:
        self._swiped_at: int | None = None

    def _is_swipe(self, event: QWheelEvent) -> bool:
        turn = event.angleDelta()
        if (
            event.phase() != Qt.ScrollPhase.NoScrollPhase
            or event.deviceType() == QInputDevice.DeviceType.TouchPad
            or turn.x()
            or turn.y() % _NOTCH
        ):
            self._swiped_at = event.timestamp()
            return True
        # A swipe may come to a whole notch by chance.
        return (
            self._swiped_at is not None
            and 0 <= event.timestamp() - self._swiped_at < _SAME_SWIPE_MS
        )

    def read(self, event: QWheelEvent) -> tuple[float, QPointF]:
        """The factor to zoom by, and the pixels to pan by."""
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier or not self._is_swipe(event):
            coasting = event.phase() == Qt.ScrollPhase.ScrollMomentum
            return 1.0 if coasting else 1.0015 ** event.angleDelta().y(), QPointF()
        if event.pixelDelta().isNull():
            return 1.0, QPointF(event.angleDelta()) * _PIXELS_A_NOTCH / _NOTCH
        return 1.0, QPointF(event.pixelDelta())
