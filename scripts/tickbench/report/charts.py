"""Pictures, from their specifications."""

import io
import itertools
import textwrap
from collections.abc import Sequence
from typing import Any

import plotnine as p9
import polars as pl

from tickbench.base.words import printable
from tickbench.kinds.section import Chart, Drawing, Picture, Point, WorldMap
from tickbench.report.maps import plain, save_map

# Okabe and Ito's, which colour-blind readers can tell apart.
_PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#777777")
_PANELS_ACROSS = 3


def draw(picture: Picture) -> bytes:
    if isinstance(picture, Drawing):
        return picture.svg.encode()
    file = io.BytesIO()
    if isinstance(picture, WorldMap):
        save_map(picture.panels, file, picture.title, picture.caveat)
    else:
        _plot(picture).save(file, "png", dpi=110, verbose=False, limitsize=False)
    return file.getvalue()


def _label(words: str) -> str:
    return plain(printable(words))


def _plot(chart: Chart) -> p9.ggplot:
    points = [*chart.bars, *chart.lines, *chart.dots, *chart.guides]
    panels = list(dict.fromkeys(_label(point.panel) for point in points))
    used = dict.fromkeys(_label(point.series) for point in points)
    order = list(dict.fromkeys([*map(_label, chart.series), *used]))

    def frame(marks: Sequence[Point]) -> pl.DataFrame:
        rows = [(*p[2:5], *(p.span or (p.y, p.y))) for p in marks]
        columns = ["x", "y", "shape", "low", "high"]
        return pl.DataFrame(rows, columns, orient="row", infer_schema_length=None).with_columns(
            panel=pl.Series([_label(each.panel) for each in marks], dtype=pl.Enum(panels)),
            series=pl.Series([_label(each.series) for each in marks], dtype=pl.Enum(order)),
        )

    colours = dict(zip(order, itertools.cycle(_PALETTE)))
    plot = p9.ggplot(mapping=p9.aes("x", "y"))
    if chart.limits:
        plot += p9.geom_hline(yintercept=list(chart.limits), linetype="dashed")
    if chart.guides:
        dashed = {"colour": "grey", "linetype": "dashed"}
        plot += p9.geom_line(p9.aes(group="series"), frame(chart.guides), **dashed)
    if chart.bars:
        names = list(dict.fromkeys(str(point.x) for point in chart.bars))
        plot += p9.geom_col(p9.aes(fill="series"), frame(chart.bars), width=0.6, show_legend=False)
        plot += [p9.scale_fill_manual(colours), p9.scale_x_discrete(limits=names[::-1])]
        plot += p9.coord_flip()
    if chart.lines:
        size = 0.6 if chart.dots else 0.4
        plot += p9.geom_line(p9.aes(colour="series"), frame(chart.lines), size=size)
    if chart.dots:
        plot += _dots(chart, frame(chart.dots))
    if chart.lines or not chart.bars:
        plot += p9.scale_colour_manual(colours)
    caption = _label(textwrap.fill(chart.caveat, 110))
    labels = {"x": _label(chart.x_label), "y": _label(chart.y_label), "title": _label(chart.title)}
    plot += [p9.labs(**labels, caption=caption, colour="", shape=""), p9.theme_minimal()]
    plot += p9.theme(legend_position="bottom", plot_background=p9.element_rect("white", "white"))
    return plot + _layout(chart, panels)


def _dots(chart: Chart, dots: pl.DataFrame) -> Any:
    looks = {} if chart.bars else {"colour": "series"}
    looks |= {"shape": "shape"} if any(point.shape for point in chart.dots) else {}
    if any(point.span for point in chart.dots):
        return p9.geom_pointrange(p9.aes(ymin="low", ymax="high", **looks), dots, fatten=2)
    return p9.geom_point(p9.aes(**looks), dots, size=1.8 if chart.bars else 2.5, alpha=0.75)


def _layout(chart: Chart, panels: list[str]) -> list[Any]:
    def ticks(values: Sequence[Any]) -> list[str]:
        return [f"{value:,g}" for value in values]

    if chart.is_logarithmic:
        rows = -(-len(panels) // _PANELS_ACROSS)
        return [
            p9.scale_x_log10(labels=ticks),
            p9.scale_y_log10(labels=ticks),
            p9.facet_wrap("panel", ncol=_PANELS_ACROSS, scales="free_x"),
            p9.theme(figure_size=(10, 1.3 + 3 * rows)),
        ]
    # Ticks are the dearest part of a panel.
    parts: list[Any] = [p9.scale_y_continuous(minor_breaks=False), p9.expand_limits(y=0)]
    parts += [p9.facet_wrap("panel", ncol=1)] if any(panels) else []
    if chart.bars:
        height = 1.2 + len(panels) * (0.4 + 0.3 * len({point.x for point in chart.bars}))
    else:
        guided = sorted({float(point.x) for point in chart.guides})
        parts.append(p9.scale_x_continuous(breaks=guided or True, minor_breaks=False))
        height = 1.7 + len(panels) * (2.3 if chart.dots else 1.5)
    return [*parts, p9.theme(figure_size=(8, height))]
