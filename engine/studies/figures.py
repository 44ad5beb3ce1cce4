"""Computing a figure of any kind."""

import threading

from engine.runs.charts import Chart
from engine.studies import curves, portraits
from engine.studies.lessons import Figure
from engine.worlds.world import World

_KINDS = {
    "curves": curves.learning_curves,
    "sweep": curves.sweep,
    "worlds": portraits.worlds,
    "estimates": portraits.estimates,
    "targets": portraits.targets,
}


def chart_of(
    world: World,
    figure: Figure,
    report: curves.Report = lambda chart: None,
    cancel: threading.Event | None = None,
) -> Chart:
    """`report` is given the chart as it fills in. Raises CancelledError once `cancel` is set."""
    return _KINDS[figure.kind](world, figure, report, cancel or threading.Event())
