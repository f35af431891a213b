"""An experiment's charts. Each returns the Markdown that shows it."""

import itertools
import textwrap

import numpy as np
import plotnine as p9
import polars as pl

from tickbench.analysis.verdicts import Cell
from tickbench.base import paths
from tickbench.kinds.kind import Metric, Timeline
from tickbench.report.markdown import chart
from tickbench.trials.evidence import Series

_MAX_PANELS = 12
# Fewer, since report.html has every trial's timeline, and panels are slow to draw.
_MAX_TIMELINE_PANELS = 4
_MAX_POINTS_PER_LINE = 1500
_WIDTH_INCHES = 8
# Okabe and Ito's, which colour-blind readers can tell apart.
_PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#777777")


def trials_chart(cells: list[Cell], metric: Metric, caveat: str) -> list[str]:
    """Every valid trial as a point, over a bar for their mean."""
    cells, cut = _first_panels(cells, _MAX_PANELS)
    points = pl.DataFrame(
        [
            {"panel": panel, "server": cell.server, "value": value}
            for panel, cell in zip(_panels(cells), cells, strict=True)
            for value in cell.values(metric.column)
        ]
    )
    if points.is_empty():
        return []
    points = _in_plan_order(points, cells)
    means = points.group_by("panel", "server").agg(pl.col("value").mean())
    better = "less" if metric.lower_is_better else "more"
    panels, servers = points["panel"].n_unique(), points["server"].unique(maintain_order=True)
    plot = (
        p9.ggplot(points, p9.aes("server", "value"))
        + p9.geom_col(p9.aes(fill="server"), data=means, width=0.6, show_legend=False)
        + p9.scale_fill_manual(_colours(cells))
        + p9.geom_point(size=1.8, alpha=0.7)
        + p9.scale_x_discrete(limits=servers.reverse().to_list())
        + p9.coord_flip()
        + p9.labs(x="", y=f"{metric.name}, {metric.unit} ({better} is better; a dot per trial)")
    )
    height = 1.2 + panels * (0.4 + 0.3 * len(servers))
    return [_save(plot, cells, "trials", f"{metric.name} of each trial{cut}", caveat, height)]


def timeline_chart(cells: list[Cell], timeline: Timeline, caveat: str) -> list[str]:
    cells, cut = _first_panels(cells, _MAX_TIMELINE_PANELS)
    lines = []
    for panel, cell in zip(_panels(cells), cells, strict=True):
        series = timeline.read(cell.valid[0].evidence())
        if not len(series.times):
            continue
        series = thinned(series, _MAX_POINTS_PER_LINE)
        line = {"time": series.times, "value": series.values}
        names = {"panel": pl.lit(panel), "server": pl.lit(cell.server)}
        lines.append(pl.DataFrame(line).with_columns(**names))
    if not lines:
        return []
    points = _in_plan_order(pl.concat(lines), cells)
    plot = (
        p9.ggplot(points, p9.aes("time", "value", colour="server"))
        + p9.geom_line(size=0.4)
        + p9.scale_colour_manual(_colours(cells))
        + p9.scale_x_continuous(minor_breaks=False)
        + p9.expand_limits(y=0)
        + p9.labs(x="seconds, in the first valid trial", y=timeline.heading, colour="")
    )
    height = 1.6 + 1.5 * points["panel"].n_unique()
    title = f"{timeline.heading.partition(',')[0]} through a trial{cut}"
    return [_save(plot, cells, "timeline", title, caveat, height)]


def thinned(series: Series, most_points: int) -> Series:
    """Keeping each stretch's highest value thins a line without hiding a spike."""
    starts = np.arange(0, len(series.times), 1 + len(series.times) // most_points)
    return Series(series.times[starts], np.maximum.reduceat(series.values, starts))


def _panels(cells: list[Cell]) -> list[str]:
    many_hosts = len({cell.host for cell in cells}) > 1
    return [
        (cell.experiment.describe(cell.config)[:80].replace("$", r"\$") or cell.experiment.name)
        + (f" on host {cell.host}" if many_hosts else "")
        for cell in cells
    ]


def _first_panels(cells: list[Cell], most: int) -> tuple[list[Cell], str]:
    measured = [cell for cell in cells if cell.valid]
    panels = list(dict.fromkeys((cell.config, cell.host) for cell in measured))
    shown = [cell for cell in measured if (cell.config, cell.host) in panels[:most]]
    cut = f" (first {most} of {len(panels)} configs)" if len(panels) > most else ""
    return shown, cut


def _in_plan_order(points: pl.DataFrame, cells: list[Cell]) -> pl.DataFrame:
    return points.with_columns(
        pl.col("panel").cast(pl.Enum(list(dict.fromkeys(_panels(cells))))),
        pl.col("server").cast(pl.Enum(cells[0].experiment.servers)),
    )


def _colours(cells: list[Cell]) -> dict[str, str]:
    """A server keeps its colour in all of an experiment's charts."""
    return dict(zip(cells[0].experiment.servers, itertools.cycle(_PALETTE)))


def _save(
    plot: p9.ggplot, cells: list[Cell], what: str, title: str, caveat: str, height: float
) -> str:
    name = cells[0].experiment.name
    plot += p9.scale_y_continuous(minor_breaks=False)  # ticks are the dearest part of a panel
    if set(_panels(cells)) != {name}:
        plot += p9.facet_wrap("panel", ncol=1)
    return save_chart(plot, f"{name}.{what}", f"{name}: {title}", caveat, height)


def save_chart(plot: p9.ggplot, stem: str, title: str, caveat: str, height: float) -> str:
    """`height` is in inches."""
    plot += p9.labs(title=title, caption=textwrap.fill(caveat, 110).replace("$", r"\$"))
    plot += p9.theme_minimal()
    plot += p9.theme(legend_position="bottom", plot_background=p9.element_rect("white", "white"))
    file = paths.CHARTS / f"{stem}.png"
    plot.save(file, width=_WIDTH_INCHES, height=height, dpi=110, verbose=False, limitsize=False)
    return chart(title, file.name)
