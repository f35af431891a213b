"""The charts that any experiment has."""

from tickbench.analysis.cells import Cell
from tickbench.kinds.kind import Timeline
from tickbench.kinds.section import Chart, Point
from tickbench.trials.assessment import Metric

_MAX_PANELS = 12
# Fewer, since report.html has every trial's timeline, and panels are slow to draw.
_MAX_TIMELINE_PANELS = 4
_MAX_POINTS_PER_LINE = 1500


def trials_chart(cells: list[Cell], metric: Metric, caveat: str) -> list[Chart]:
    """Every valid trial as a point, over a bar for their mean."""
    shown, cut = _first_panels(cells, _MAX_PANELS)
    measured = [(panel, cell) for panel, cell in shown if cell.values(metric.column)]
    if not measured:
        return []
    experiment, better = cells[0].experiment, "less" if metric.lower_is_better else "more"
    chart = Chart(
        f"{experiment.name}.trials",
        f"{experiment.name}: {metric.name} of each trial{cut}",
        "",
        f"{metric.name}, {metric.unit} ({better} is better; a dot per trial)",
        dots=[
            Point(panel, cell.server, cell.server, value)
            for panel, cell in measured
            for value in cell.values(metric.column)
        ],
        bars=[Point(panel, c.server, c.server, c.means()[metric.column]) for panel, c in measured],
        series=experiment.servers,
        caveat=caveat,
    )
    return [chart]


def timeline_chart(cells: list[Cell], timeline: Timeline, caveat: str) -> list[Chart]:
    shown, cut = _first_panels(cells, _MAX_TIMELINE_PANELS)
    points = []
    for panel, cell in shown:
        series = timeline.read(cell.valid[0].evidence()).thinned(_MAX_POINTS_PER_LINE)
        pairs = zip(series.times.tolist(), series.values.tolist(), strict=True)
        points += [Point(panel, cell.server, time, value) for time, value in pairs]
    experiment = cells[0].experiment
    chart = Chart(
        f"{experiment.name}.timeline",
        f"{experiment.name}: {timeline.heading.partition(',')[0]} through a trial{cut}",
        "seconds, in the first valid trial",
        timeline.heading,
        lines=points,
        series=experiment.servers,
        caveat=caveat,
    )
    return [chart] if points else []


def _first_panels(cells: list[Cell], most: int) -> tuple[list[tuple[str, Cell]], str]:
    """Each cell with its panel's name, and a note if some are left out."""
    measured = [cell for cell in cells if cell.valid]
    many_hosts = len({cell.host for cell in measured}) > 1
    places = list(dict.fromkeys((cell.config, cell.host) for cell in measured))

    def panel(cell: Cell) -> str:
        host = f"on host {cell.host}" if many_hosts else ""
        return f"{cell.experiment.describe(cell.config)[:80]} {host}".strip()

    shown = [(panel(cell), cell) for cell in measured if (cell.config, cell.host) in places[:most]]
    return shown, f" (first {most} of {len(places)} configs)" if len(places) > most else ""
