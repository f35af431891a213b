"""The charts that any experiment has."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from tickbench.analysis.cells import Cell
from tickbench.analysis.comparison import Comparison
from tickbench.analysis.results import Results
from tickbench.analysis.sections.findings import place_of
from tickbench.kinds.presentation import Timeline
from tickbench.kinds.registry import kind_of
from tickbench.kinds.section import Chart, Point, Section
from tickbench.kinds.study import Study
from tickbench.statistics.ratio import MIN_TRIALS
from tickbench.trials.assessment import Metric
from tickbench.trials.evidence import Series

_MAX_PANELS = 12
# Fewer, since report.html has every trial's timeline, and panels are slow to draw.
_MAX_TIMELINE_PANELS = 4
_MAX_SMALL_PANELS, _MAX_LINES_PER_PANEL = 12, 3
_MAX_POINTS_PER_LINE, _MAX_RATIOS = 1500, 30
_POOLED = 10
_PERCENTILES = (*range(1, 100), 99.5, 99.9, 100)
# In the palette's order: blue, orange, green, pink, and then vermilion.
_VERDICTS_BY_COLOUR = ("same", "inconclusive", "better", "broken", "", "worse")


def trials_chart(cells: list[Cell], metric: Metric, caveat: str) -> list[Chart]:
    """Every valid trial as a point, over a bar for their mean."""
    shown, cut = _first_panels(cells, _MAX_PANELS)
    measured = [(panel, cell) for panel, cell in shown if cell.values(metric.column)]
    if sum(len(cell.values(metric.column)) for _, cell in measured) < 2:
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


def ratio_points(comparisons: list[Comparison], many_hosts: bool) -> Iterator[Point]:
    for each in comparisons:
        if value := each.ratio.value:
            name = f"{place_of(each.cell, many_hosts)}: {each.cell.server} ÷ {each.baseline.server}"
            yield Point("", each.verdict, name, value, span=each.ratio.interval)


def ratios_chart(
    sections: list[Section], reword: Callable[[str], str], results: Results
) -> list[Chart]:
    points = [p._replace(x=reword(str(p.x))) for section in sections for p in section.ratios]
    cut = f" (first {_MAX_RATIOS} of {len(points):,})" * (len(points) > _MAX_RATIOS)
    within = results.plan.checks.same_within
    caveats = (study.caveat for study in results.studies.values() if study.valid)
    chart = Chart(
        "all-ratios",
        f"Every ratio, with its 95% interval{cut}",
        "",
        f"ratio of the figure that decides (shaded: the same, within {within * 100:g}%)",
        dots=points[:_MAX_RATIOS],
        limits=[1],
        series=_VERDICTS_BY_COLOUR,
        caveat=" ".join(dict.fromkeys(caveats)),
        has_logarithmic_values=True,
        band=(1 - within, 1 + within),
    )
    return [chart] if points else []


def narrowing_chart(study: Study, comparisons: list[Comparison]) -> list[Chart]:
    """A chart of each comparison as it stood after every round."""
    shown = [c for c in comparisons if c.sample.is_paired and len(c.sample.own) > MIN_TRIALS]
    if not shown or kind_of(study.experiment).measurement.is_check:
        return []
    experiment, points, within = study.experiment, [], study.checks.same_within
    many_hosts = len(study.by_host()) > 1
    for each in shown[:_MAX_SMALL_PANELS]:
        sample, cell = each.sample, each.cell
        parts = [cell.server, experiment.describe(cell.config), f"host {cell.host}"]
        panel = ", ".join(filter(None, parts[: 2 + many_hosts]))
        for rounds in range(1, len(sample.own) + 1):
            ratio = replace(
                sample, own=sample.own[:rounds], baseline=sample.baseline[:rounds]
            ).ratio()
            if ratio.value:
                points.append(Point(panel, cell.server, rounds, ratio.value, span=ratio.interval))
    cut = f" (first {_MAX_SMALL_PANELS} of {len(shown)})" * (len(shown) > _MAX_SMALL_PANELS)
    chart = Chart(
        f"{experiment.name}.rounds",
        f"{experiment.name}: how the interval narrowed{cut}",
        f"rounds (shaded: the same, within {within * 100:g}%)",
        f"ratio to {experiment.baseline}",
        dots=points,
        limits=[1],
        series=experiment.servers,
        caveat=study.caveat,
        has_logarithmic_values=True,
        band=(1 - within, 1 + within),
        panels_across=3,
    )
    return [chart] if points else []


def timeline_charts(cells: list[Cell], timeline: Timeline, caveat: str) -> list[Chart]:
    experiment, what = cells[0].experiment, timeline.heading.partition(",")[0]
    # Many jagged lines in one panel would hide each other.
    is_crowded = len(experiment.servers) > _MAX_LINES_PER_PANEL
    shown, cut = _first_panels(cells, 1 if is_crowded else _MAX_TIMELINE_PANELS)
    lines, pauses, shares = list[Point](), list[Point](), list[Point]()
    for index, (panel, cell) in enumerate(shown):
        evidence = [each.evidence() for each in cell.valid[: _POOLED if timeline.budget else 1]]
        series = list(map(timeline.read, evidence))
        values = np.concatenate([each.values for each in series])
        if timeline.budget and len(values):
            at = zip(_PERCENTILES, np.percentile(values, _PERCENTILES).tolist(), strict=True)
            shares += [Point(panel, cell.server, *each) for each in at]
        if index < _MAX_SMALL_PANELS:
            place = cell.server if is_crowded else panel, cell.server
            lines += _points(place, series[0])
            pauses += (
                _points(place, timeline.pauses(evidence[0]), "GC pause") if timeline.pauses else []
            )
    trace = Chart(
        f"{experiment.name}.timeline",
        f"{experiment.name}: {what} through a trial{cut}",
        "seconds, in the first valid trial",
        timeline.heading + (f" (dashed: {timeline.budget:g})" if timeline.budget else ""),
        dots=pauses,
        lines=lines,
        limits=[timeline.budget] if timeline.budget else [],
        series=experiment.servers,
        caveat=caveat,
        has_logarithmic_values=bool(timeline.budget),
        panels_across=3 if is_crowded else 1,
    )
    distribution = replace(
        trace,
        name=f"{experiment.name}.distribution",
        title=f"{experiment.name}: the distribution of {what}{cut}",
        x_label=f"percentile, over up to {_POOLED} valid trials",
        dots=[],
        lines=shares,
        panels_across=2,
    )
    return [chart for chart in (distribution, trace) if chart.lines]


def _points(place: tuple[str, str], series: Series, shape: str = "") -> list[Point]:
    thinned = series.thinned(_MAX_POINTS_PER_LINE) if len(series.times) else series
    pairs = zip(thinned.times.tolist(), thinned.values.tolist(), strict=True)
    return [Point(*place, time, value, shape) for time, value in pairs]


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
