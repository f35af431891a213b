"""Draws charts from their specifications, with plotnine."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd
import plotnine as p9
from mizani.breaks import breaks_extended

from tickbench.kinds.section import Chart, Drawing, Picture, Point, WorldMap
from tickbench.report.maps import draw_map
from tickbench.report.theme import as_png, wrapped

# Okabe and Ito's, and then some of Paul Tol's: colour-blind readers can tell them apart.
_PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#777777"),
    *("#332288", "#999933", "#882255", "#44aa99", "#000000"),
)
_MARKERS = "oXs^Dv"
_LONGEST_NAME = 38
_MOST_BEYOND_AN_ESTIMATE = 1.6


def draw(picture: Picture) -> bytes:
    if isinstance(picture, Drawing):
        return picture.svg.encode()
    if isinstance(picture, WorldMap):
        return draw_map(picture.panels, picture.title, picture.caveat)
    return _Plot(picture).png()


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


class _Plot:
    """A chart whose x values are names lies on its side, with one row for each name."""

    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        self._points = points = [*chart.bars, *chart.lines, *chart.dots, *chart.guides]
        self._panels = _distinct(point.panel for point in points) or [""]
        self._series = _distinct([*chart.series, *(point.series for point in points)])
        self._shapes = _distinct(point.shape for point in chart.dots)
        self._rows = _distinct(str(p.x) for p in points if chart.bars or isinstance(p.x, str))
        self._across = min(len(self._panels), 3 if chart.is_logarithmic else chart.panels_across)
        self._has_log_values = chart.is_logarithmic or chart.has_logarithmic_values
        coloured = {p.series for p in (*chart.lines, *([] if chart.bars else chart.dots))}
        self._legend = [s for s in self._series if s in coloured and s not in self._panels]
        self._extent = self._extent_of_values()

    def png(self) -> bytes:
        chart, (low, high) = self._chart, self._extent
        anchors = [p._replace(y=low) for p in self._points[:1]] or [Point("", "", 1, low)]
        plot = p9.ggplot(self._frame(anchors), p9.aes("x", "y")) + p9.geom_blank()
        plot += [*self._layers(), *self._scales(), *self._legends()]
        plot += (
            p9.coord_flip(ylim=(low, high)) if self._rows else p9.coord_cartesian(ylim=(low, high))
        )
        if any(self._panels):
            width = 70 // self._across
            plot += p9.facet_wrap(
                "panel", ncol=self._across, labeller=lambda it: wrapped(it, width, 2)
            )
        no_grid = "panel_grid_major_y" if self._rows else "panel_grid_major_x"
        looks = {no_grid: p9.element_blank(), "legend_title": p9.element_blank()}
        looks |= {"legend_position": "bottom", "legend_box_spacing": 0.01}
        return as_png(plot, chart.title, chart.caveat, self._inches(), **looks)

    def _frame(self, points: Sequence[Point]) -> pd.DataFrame:
        if self._has_log_values:
            points = [point for point in points if point.y > 0]
        frame = pd.DataFrame(points, columns=Point._fields)
        for end, name in enumerate(("low", "high")):
            ends = pd.Series([point.span[end] if point.span else math.nan for point in points])
            frame[name] = ends.clip(*self._extent)
        frame["panel"] = pd.Categorical(frame["panel"], self._panels)
        if self._rows:
            frame["x"] = pd.Categorical(frame["x"].astype(str), self._rows[::-1])
        return frame.drop(columns="span")

    def _layers(self) -> Iterator[Any]:
        chart, dashed = self._chart, {"linetype": "dashed", "size": 0.5}
        if band := chart.band:
            across = {"xmin": -math.inf, "xmax": math.inf}
            yield p9.annotate("rect", ymin=band[0], ymax=band[1], fill="#dfe6ee", **across)
        if chart.limits:
            yield p9.geom_hline(yintercept=list(chart.limits), color="#666666", **dashed)
        if chart.guides:
            guides = self._frame(chart.guides)
            yield p9.geom_path(p9.aes(group="series"), guides, color="#aaaaaa", **dashed)
        if chart.bars:
            bars = self._frame(chart.bars)
            yield p9.geom_col(p9.aes(fill="series"), bars, position="identity", width=0.6)
        if chart.lines:
            longest = max(Counter((point.panel, point.series) for point in chart.lines).values())
            size = 0.45 if longest > 150 else 0.8
            coloured = p9.aes(color="series", group="series")
            yield p9.geom_path(coloured, self._frame(chart.lines), size=size)
        if chart.dots:
            dots = self._frame(chart.dots)
            colour = {} if chart.bars else {"color": "series"}
            if len(spans := dots.dropna(subset="low")):
                ends = p9.aes(ymin="low", ymax="high", **colour)
                yield p9.geom_linerange(ends, spans, size=0.8, show_legend=False)
            yield p9.geom_point(p9.aes(shape="shape", **colour), dots, size=3, alpha=0.85, stroke=0)

    def _scales(self) -> Iterator[Any]:
        chart = self._chart
        yield _number_scale("y", chart.y_label, self._has_log_values)
        if self._rows:
            names = [wrapped(name, _LONGEST_NAME, 3) for name in self._rows[::-1]]
            yield p9.scale_x_discrete(name="", limits=self._rows[::-1], labels=names)
        else:
            guided = [] if chart.is_logarithmic else sorted({float(p.x) for p in chart.guides})
            yield _number_scale("x", chart.x_label, chart.is_logarithmic, guided)

    def _legends(self) -> Iterator[Any]:
        colours = dict(zip(self._series, itertools.cycle(_PALETTE)))
        markers = dict(zip(self._shapes, itertools.cycle(_MARKERS)))
        yield p9.scale_fill_manual(colours, guide=None)
        for scale, looks, listed in (
            (p9.scale_color_manual, colours, self._legend),
            (p9.scale_shape_manual, markers, [*filter(None, self._shapes)]),
        ):
            guide = p9.guide_legend(ncol=_columns_for(listed)) if listed else None
            labels = [wrapped(name, 80, 1) for name in listed]
            yield scale(looks, breaks=listed, labels=labels, guide=guide)

    def _inches(self) -> float:
        if self._rows:
            lines = max(len(wrapped(name, _LONGEST_NAME, 3).splitlines()) for name in self._rows)
            panel = 0.15 + len(self._rows) * (0.1 + 0.15 * lines)
        else:
            panel = 2.2 if self._across == 1 and len(self._panels) < 3 else 1.5
        legends = filter(None, (self._legend, [*filter(None, self._shapes)]))
        legend = sum(0.2 + 0.22 * math.ceil(len(each) / _columns_for(each)) for each in legends)
        rows = math.ceil(len(self._panels) / self._across)
        return 0.7 + legend + rows * (panel + 0.35 * any(self._panels))

    def _extent_of_values(self) -> tuple[float, float]:
        """The range of values, which all panels share so that they can be compared."""
        chart, is_log = self._chart, self._has_log_values
        values = [*(point.y for point in self._points), *chart.limits, *(chart.band or ())]
        values = [value for value in values if value > 0 or not is_log] or [1]
        ends = [end for p in chart.dots for end in p.span or () if end > 0 or not is_log]
        low, high = min(values + ends), max(values + ends)
        if chart.band:  # a very wide interval is cut off, or it would flatten the rest
            low = max(low, min(values) / _MOST_BEYOND_AN_ESTIMATE)
            high = min(high, max(values) * _MOST_BEYOND_AN_ESTIMATE)
        return (low / 1.02, high * 1.02) if is_log else (min(0, low), high or 1)


def _columns_for(names: Sequence[str]) -> int:
    return max(1, min(len(names), 85 // (8 + max(map(len, names)))))


def _number_scale(axis: str, label: str, is_log: bool, breaks: Sequence[float] = ()) -> Any:
    def ticks(limits: tuple[float, float]) -> Any:
        low, high = limits
        if not is_log or high < 8 * low:
            return [at for at in breaks_extended(5, Q=(1, 5, 2))(limits) if at > 0 or not is_log]
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        steps = (1, 2, 5) if high < 120 * low else (1,)
        return [step * 10.0**power for power in powers for step in steps]

    return getattr(p9, f"scale_{axis}_{'log10' if is_log else 'continuous'}")(
        name=wrapped(label, 70, 2),
        breaks=list(breaks) or ticks,
        labels=lambda values: [f"{value:,g}" for value in values],
    )
