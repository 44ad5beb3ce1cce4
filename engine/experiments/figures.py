"""Computing a figure of any kind."""

import threading

from engine.charts.chart import Chart
from engine.experiments import curves, diagnostics, sweeps
from engine.experiments.averaging import Report
from engine.experiments.lessons import Figure
from engine.worlds.world import World

_KINDS = {
    "curves": curves.learning_curves,
    "sweep": sweeps.sweep,
    "worlds": diagnostics.worlds,
    "estimates": diagnostics.estimates,
    "targets": diagnostics.targets,
}


def chart_of(
    world: World,
    figure: Figure,
    report: Report = lambda chart: None,
    cancel: threading.Event | None = None,
) -> Chart:
    """`report` is given the chart as it fills in. Raises CancelledError once `cancel` is set."""
    return _KINDS[figure.kind](world, figure, report, cancel or threading.Event())
