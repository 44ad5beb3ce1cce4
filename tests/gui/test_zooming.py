"""A world in its ViewBox: the wheel, touchpads, the rulers, and staying in view."""

import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

from engine.worlds import edits
from gui.canvas.scene import Scene
from gui.canvas.view import WorldView
from tests.gui.user import CTRL, PLAIN, spin

Phase = Qt.ScrollPhase
AT = QPointF(200, 150)


@pytest.fixture
def view(qtbot):
    view = WorldView(Scene(edits.blank_grid(20, 30)))
    qtbot.addWidget(view)
    view.resize(600, 400)
    view.show()
    spin()
    return view


def scroll(view, turn, pixels=(0, 0), modifiers=PLAIN, phase=Phase.NoScrollPhase):
    event = QWheelEvent(
        AT,
        view.mapToGlobal(AT),
        QPoint(*pixels),
        QPoint(*turn),
        Qt.MouseButton.NoButton,
        modifiers,
        phase,
        False,
    )
    QApplication.sendEvent(view.viewport(), event)


def pinch(view, by):
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(
        view.viewport(), QNativeGestureEvent(kind, device, 2, AT, AT, AT, by, QPointF())
    )


@pytest.mark.parametrize(
    "zoom",
    [
        lambda view: scroll(view, (0, 480)),
        lambda view: [scroll(view, (0, 8), modifiers=CTRL) for _ in range(60)],
        lambda view: [pinch(view, 0.012) for _ in range(60)],
    ],
    ids=["a wheel", "a pinch on Windows", "a pinch on a Mac"],
)
def test_zooming_keeps_the_cell_under_the_pointer(view, zoom):
    fitted, state = view.projection, view.state_at(AT)
    zoom(view)
    assert view.projection.size == pytest.approx(2.05 * fitted.size, abs=1)
    assert view.state_at(AT) == state
    view.fit()
    assert view.projection == fitted


@pytest.mark.parametrize(
    "swipe",
    [
        lambda view: [scroll(view, turn) for turn in ((-40, -20), (0, -120), (0, 100))],
        lambda view: scroll(view, (-40, -40), (-20, -20), phase=Phase.ScrollUpdate),
    ],
    ids=["Windows", "Mac"],
)
def test_two_fingers_pan(view, swipe):
    view.zoom(3)
    before = view.projection
    swipe(view)
    after = view.projection
    assert (after.left - before.left, after.top - before.top, after.size) == (-20, -20, before.size)


@pytest.mark.parametrize("zoom", [0.01, 1, 1.1, 4, 1000])
def test_the_world_cannot_be_thrown_out_of_view(view, zoom):
    fitted = view.box.geometry()
    view.zoom(zoom)
    for by in (9000, 9000), (-9000, 0), (0, -9000):
        view.pan(QPointF(*by))
        assert QRectF(0, 0, 30, 20).adjusted(-0.05, -0.05, 0.05, 0.05).contains(view.box.viewRect())
        assert view.box.geometry().width() >= fitted.width()
        assert QRectF(view.rect()).contains(view.box.geometry())


def test_the_cells_the_viewbox_and_the_rulers_agree(view):
    view.zoom(2.5)
    view.pan(QPointF(-37, 21))
    middle = view.projection.centre((9, 14))
    assert (view.box.mapViewToScene(QPointF(14.5, 9.5)) - middle).manhattanLength() < 0.01
    for ruler, at, wanted in zip(view.rulers, (9.5, 14.5), (middle.y(), middle.x()), strict=True):
        area, (low, high) = ruler.geometry(), sorted(ruler.range)
        first, length = (area.top(), area.height()) if at == 9.5 else (area.left(), area.width())
        assert first + (at - low) / (high - low) * length == pytest.approx(wanted, abs=0.01)


def test_the_middle_button_pans_and_draws_nothing(user):
    user.view.zoom(2)
    zoomed = user.view.projection
    user.drag((2, 5), (2, 6), button=Qt.MouseButton.MiddleButton)
    assert user.view.projection.left == pytest.approx(zoomed.left + zoomed.size, abs=1)
    assert not user.document.is_modified
