"""The look that all pictures share, and how a plot becomes a file."""

import io
import textwrap

import plotnine as p9

from tickbench.base.words import printable
from tickbench.report.authorship import SOFTWARE

WIDTH_INCHES = 7.0
_DOTS_PER_INCH = 130
_INCHES_PER_LINE = 0.19


def wrapped(words: str, width: int, most_lines: int | None = None) -> str:
    """The words as lines of plain text. matplotlib would read a dollar sign as mathematics."""
    parts = printable(words).split("\n")
    lines = (textwrap.fill(part, width, max_lines=most_lines, placeholder="…") for part in parts)
    return "\n".join(lines).replace("$", r"\$")


def as_png(plot: p9.ggplot, title: str, caveat: str, inches: float, **looks: object) -> bytes:
    """Draws the plot. `inches` is its height without title and caveat; `looks` amend the theme."""
    title, caveat = wrapped(title, 78), wrapped(caveat, 110)
    inches += _INCHES_PER_LINE * len((title + "\n" + caveat).splitlines())
    theme = p9.theme_minimal(base_size=9) + p9.theme(
        figure_size=(WIDTH_INCHES, inches),
        dpi=_DOTS_PER_INCH,
        plot_background=p9.element_rect(fill="white", color="white"),
        plot_title=p9.element_text(size=11, ha="left"),
        plot_margin=0.015,
        plot_title_position="plot",
        plot_caption=p9.element_text(size=7.5, color="#555555", ha="left"),
        plot_caption_position="plot",
        panel_grid_minor=p9.element_blank(),
        axis_ticks=p9.element_blank(),
        axis_text=p9.element_text(size=8.5, color="#222222"),
        strip_text=p9.element_text(size=9),
        legend_text=p9.element_text(size=9),
    )
    plot += [p9.labs(title=title, caption=caveat or None), theme, p9.theme(**looks)]
    file = io.BytesIO()
    plot.draw().savefig(file, format="png", metadata={"Software": SOFTWARE})
    return file.getvalue()
