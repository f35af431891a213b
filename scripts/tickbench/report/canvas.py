"""A picture's frame: its title, panels, legend and caveat.

It is laid out by counting lines. matplotlib's own layout would draw every picture twice.
"""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tickbench.base.words import printable
from tickbench.report.authorship import SOFTWARE

# In inches
WIDTH = 7.0
_LINE, _CHARACTER = 0.19, 0.075
_EDGE, _UNDER_A_PANEL, _BETWEEN_COLUMNS = 0.12, 0.3, 0.55
_DOTS_PER_INCH = 130

rcParams.update({"font.size": 9, "axes.axisbelow": True, "text.parse_math": False})
rcParams.update({"xtick.major.size": 0, "ytick.major.size": 0})
rcParams.update({"xtick.bottom": False, "ytick.left": False})


@dataclass
class Canvas:
    title: str
    caveat: str
    names: Sequence[str]
    """Of the panels."""
    across: int
    panel_height: float
    left: float
    labels: tuple[str, str]
    """Below the panels, and beside them."""
    right: float = 0.25

    def __post_init__(self) -> None:
        self.figure = Figure(dpi=_DOTS_PER_INCH)

    @property
    def panel_width(self) -> float:
        return (WIDTH - self.left - self.right + _BETWEEN_COLUMNS) / self.across - _BETWEEN_COLUMNS

    def panels(self, legend: Sequence[Line2D] = ()) -> list[Axes]:
        title, caveat = _lines(self.title, 78), _lines(self.caveat, 110)
        below = _lines(self.labels[0], 95)
        names = [_lines(name, int(self.panel_width / _CHARACTER) + 3)[:2] for name in self.names]
        longest = max((len(str(each.get_label())) for each in legend), default=0)
        columns = max(1, min(len(legend), int(WIDTH / (0.7 + _CHARACTER * longest))))

        top = _EDGE + _LINE * (len(title) + 0.6)
        pitch = _LINE * max(map(len, names)) + self.panel_height + _UNDER_A_PANEL
        bottom = top + pitch * math.ceil(len(names) / self.across)
        legend_top = bottom + _LINE * len(below)
        caveat_top = legend_top + _LINE * (math.ceil(len(legend) / columns) + 0.5 * bool(legend))
        height = caveat_top + _LINE * 0.85 * len(caveat) + _EDGE
        self.figure.set_size_inches(WIDTH, height)

        def at(x: float, y: float) -> tuple[float, float]:
            return x / WIDTH, 1 - y / height

        text = self.figure.text
        text(*at(_EDGE, _EDGE), "\n".join(title), va="top", size=11)
        text(*at(WIDTH / 2, bottom), "\n".join(below), va="top", ha="center")
        beside = "\n".join(_lines(self.labels[1], int((bottom - top) / _CHARACTER))[:2])
        text(*at(_EDGE / 2, (top + bottom) / 2), beside, va="center", rotation=90, ma="center")
        text(*at(_EDGE, caveat_top), "\n".join(caveat), va="top", size=7.5, color="#555555")
        if legend:
            corner = at(WIDTH / 2, legend_top)
            self.figure.legend(
                handles=legend,
                loc="upper center",
                bbox_to_anchor=corner,
                ncols=columns,
                frameon=False,
                borderaxespad=0,
                handlelength=1.2,
            )
        panels = []
        for index, name in enumerate(names):
            row, column = divmod(index, self.across)
            x = self.left + column * (self.panel_width + _BETWEEN_COLUMNS)
            corner = at(x, top + pitch * (row + 1) - _UNDER_A_PANEL)
            axes = self.figure.add_axes(
                (*corner, self.panel_width / WIDTH, self.panel_height / height)
            )
            axes.set_title("\n".join(name), size=9, pad=3, y=1)
            axes.spines[:].set_visible(False)
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_label_coords(0, 0)  # or matplotlib measures all ticks, to place no label
            panels.append(axes)
        return panels

    def save(self, file: Path | BytesIO) -> None:
        self.figure.savefig(file, format="png", metadata={"Software": SOFTWARE})


def _lines(words: str, width: int) -> list[str]:
    return [line for part in printable(words).split("\n") for line in textwrap.wrap(part, width)]
