"""A map of where two worlds differ."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path

import plotnine as p9
import polars as pl

from tickbench.worlds.comparison import MEASURES, Comparison

_MAX_TILES_ACROSS = 128
_COLUMNS = 3


def save_map(
    panels: Mapping[str, Sequence[Comparison]], file: Path | BytesIO, title: str, caption: str = ""
) -> None:
    """Each panel shows the mean of its comparisons. In a large world a tile holds many chunks."""
    chunks = pl.concat(
        pl.DataFrame(each.chunks, schema=["x", "z", *MEASURES], orient="row").with_columns(
            panel=pl.lit(plain(panel)).cast(pl.Enum([*map(plain, panels)]))
        )
        for panel, comparisons in panels.items()
        for each in comparisons
    )
    spans = chunks.select(pl.col("x", "z").max() - pl.col("x", "z").min() + 1).row(0)
    step = math.ceil(max(spans) / _MAX_TILES_ACROSS)
    tiles = chunks.group_by("panel", (pl.col("x", "z") // step + 0.5) * step * 16).agg(
        pl.col("state").mean()
    )
    most = max(1, tiles.select(pl.col("state").max()).item())
    columns = min(_COLUMNS, len(panels))
    plot = (
        p9.ggplot(tiles, p9.aes("x", "z", fill="state"))
        + p9.geom_tile(width=16 * step, height=16 * step)
        + p9.scale_fill_gradient(low="#e4e9ee", high="#9c1006", limits=(0, most), trans="sqrt")
        + p9.scale_y_reverse()
        + p9.coord_fixed()
        + p9.facet_wrap("panel", ncol=columns)
        + p9.labs(
            title=plain(title),
            caption=plain(textwrap.fill(caption, 110)),
            x="x, blocks",
            y="z, blocks (north is up)",
            fill="blocks per chunk\nthat differ\nin state\n",
        )
        + p9.theme_minimal()
        + p9.theme(panel_spacing=0.03, plot_background=p9.element_rect("white", "white"))
    )
    height = 1.5 + math.ceil(len(panels) / columns) * min(4.5, 6.3 / columns)
    plot.save(
        file,
        "png" if isinstance(file, BytesIO) else None,
        width=8,
        height=height,
        dpi=110,
        verbose=False,
        limitsize=False,
    )


def plain(label: str) -> str:
    """matplotlib reads text between dollar signs as a formula."""
    return label.replace("$", r"\$")
