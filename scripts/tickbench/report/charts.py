"""An experiment's charts. Each returns the Markdown that shows it."""

import textwrap

import numpy as np
import plotnine as p9
import polars as pl

from tickbench import paths
from tickbench.experiments.kind import Metric, Timeline
from tickbench.report.markdown import chart
from tickbench.report.verdicts import Cell

_MAX_PANELS = 12
_MAX_POINTS_PER_LINE = 1500
_WIDTH_INCHES = 8


def trials_chart(cells: list[Cell], metric: Metric, caveat: str) -> list[str]:
    """Every valid trial as a point, over a bar for their mean."""
    cells, cut = _first_panels(cells)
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
        + p9.geom_point(size=1.8, alpha=0.7)
        + p9.scale_x_discrete(limits=servers.reverse().to_list())
        + p9.coord_flip()
        + p9.labs(x="", y=f"{metric.name}, {metric.unit} ({better} is better; a dot per trial)")
    )
    height = 1.2 + panels * (0.4 + 0.3 * len(servers))
    return [_save(plot, cells, "trials", f"{metric.name} of each trial{cut}", caveat, height)]


def timeline_chart(cells: list[Cell], timeline: Timeline, caveat: str) -> list[str]:
    cells, cut = _first_panels(cells)
    lines = []
    for panel, cell in zip(_panels(cells), cells, strict=True):
        series = timeline.read(cell.valid[0].evidence())
        if not len(series.times):
            continue
        # Keeping each stretch's worst value thins the line without hiding a spike.
        starts = np.arange(0, len(series.times), 1 + len(series.times) // _MAX_POINTS_PER_LINE)
        line = {"time": series.times[starts], "value": np.maximum.reduceat(series.values, starts)}
        names = {"panel": pl.lit(panel), "server": pl.lit(cell.server)}
        lines.append(pl.DataFrame(line).with_columns(**names))
    if not lines:
        return []
    points = _in_plan_order(pl.concat(lines), cells)
    plot = (
        p9.ggplot(points, p9.aes("time", "value", colour="server"))
        + p9.geom_line(size=0.4)
        + p9.expand_limits(y=0)
        + p9.labs(x="seconds, in the first valid trial", y=timeline.heading, colour="")
    )
    height = 1.6 + 1.5 * points["panel"].n_unique()
    return [_save(plot, cells, "timeline", f"{timeline.heading} over time{cut}", caveat, height)]


def _panels(cells: list[Cell]) -> list[str]:
    many_hosts = len({cell.host for cell in cells}) > 1
    return [
        (cell.experiment.describe(cell.config)[:80].replace("$", r"\$") or cell.experiment.name)
        + (f" on host {cell.host}" if many_hosts else "")
        for cell in cells
    ]


def _first_panels(cells: list[Cell]) -> tuple[list[Cell], str]:
    measured = [cell for cell in cells if cell.valid]
    panels = list(dict.fromkeys((cell.config, cell.host) for cell in measured))
    shown = [cell for cell in measured if (cell.config, cell.host) in panels[:_MAX_PANELS]]
    cut = f" (first {_MAX_PANELS} of {len(panels)} configs)" if len(panels) > _MAX_PANELS else ""
    return shown, cut


def _in_plan_order(points: pl.DataFrame, cells: list[Cell]) -> pl.DataFrame:
    return points.with_columns(
        pl.col("panel").cast(pl.Enum(list(dict.fromkeys(_panels(cells))))),
        pl.col("server").cast(pl.Enum(cells[0].experiment.servers)),
    )


def _save(
    plot: p9.ggplot, cells: list[Cell], what: str, title: str, caveat: str, height: float
) -> str:
    name = cells[0].experiment.name
    title = f"{name}: {title}"
    plot += p9.facet_wrap("panel", ncol=1)
    plot += p9.labs(title=title, caption=textwrap.fill(caveat, 110).replace("$", r"\$"))
    plot += p9.theme_minimal()
    plot += p9.theme(legend_position="bottom", plot_background=p9.element_rect("white", "white"))
    file = paths.CHARTS / f"{name}.{what}.png"
    plot.save(file, width=_WIDTH_INCHES, height=height, dpi=110, verbose=False, limitsize=False)
    return chart(title, file.name)
