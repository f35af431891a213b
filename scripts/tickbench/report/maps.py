"""Draws a map of where two worlds differ."""

import math
from collections.abc import Mapping, Sequence

import pandas as pd
import plotnine as p9
import polars as pl

from tickbench.report.theme import WIDTH_INCHES, as_png, wrapped
from tickbench.worlds.comparison import MEASURES, Comparison

_MAX_TILES_ACROSS = 128
_COLUMNS = 3
_CHUNK = 16
_STATE = 2 + list(MEASURES).index("state")


def draw_map(panels: Mapping[str, Sequence[Comparison]], title: str, caveat: str = "") -> bytes:
    """Each panel shows the mean of its comparisons. In a large world a tile holds many chunks."""
    rows = [
        (name, chunk[0], chunk[1], chunk[_STATE])
        for name, comparisons in panels.items()
        for each in comparisons
        for chunk in each.chunks
    ]
    chunks = pl.DataFrame(rows, schema=["panel", "x", "z", "differing"], orient="row")
    places = pl.col("x", "z")
    step = math.ceil(
        (max(chunks.select(places.max() - places.min()).row(0)) + 1) / _MAX_TILES_ACROSS
    )
    centres = (places // step + 0.5) * step * _CHUNK
    means = chunks.with_columns(centres).group_by("panel", "x", "z").mean().sort("x", "z")
    tiles = pd.DataFrame(means.to_dict(as_series=False))
    tiles["panel"] = pd.Categorical(tiles["panel"], list(panels))
    across, limits = min(_COLUMNS, len(panels)), (0, max(1, tiles["differing"].max()))
    plot = (
        p9.ggplot(tiles, p9.aes("x", "z", fill="differing"))
        + p9.geom_tile(width=step * _CHUNK, height=step * _CHUNK)
        + p9.scale_fill_gradient("#e4e9ee", "#9c1006", trans="sqrt", limits=limits)
        + p9.scale_y_reverse()
        + p9.coord_fixed()
        + p9.facet_wrap("panel", ncol=across, labeller=lambda it: wrapped(it, 60 // across, 2))
        + p9.labs(x="x, blocks", y="z, blocks (north is up)", fill="blocks per\nchunk that\ndiffer")
    )
    panel = min(4.5, (WIDTH_INCHES - 2) / across) + 0.4
    inches = 0.7 + panel * math.ceil(len(panels) / across)
    return as_png(plot, title, caveat, inches, panel_grid_major=p9.element_blank())
