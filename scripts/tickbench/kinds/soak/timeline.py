"""A soak's timeline as SVG. Choosing a slow tick shows its stack, by a link and CSS alone."""

import math
from collections.abc import Iterable, Iterator
from html import escape

import numpy as np

from tickbench.base.digests import digest_of
from tickbench.kinds.load.ticks import window_pauses, window_ticks
from tickbench.kinds.slow_ticks import SlowTicks
from tickbench.profiling.flame import printable
from tickbench.profiling.stalls import Cause, Group, Stall, span_in_words
from tickbench.trials.evidence import WINDOW

_COLOURS: dict[Cause, str] = {
    "computing": "#d55e00",
    "gc": "#009e73",
    "lock": "#cc79a7",
    "network": "#0072b2",
    "disk": "#e69f00",
    "waiting": "#56b4e9",
    "machine": "#000000",
    "unknown": "#999999",
}
_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM, _LINE = 1000, 90, 985, 35, 235, 15
_FRAMES_SHOWN, _LONGEST_FRAME, _MOST_MARKS = 10, 130, 400


def timeline_of(soak: SlowTicks, name: str) -> str:
    return "\n".join(_Timeline(soak, name).elements()) + "\n"


def _text(x: float, y: float, words: str, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}"{more}>{escape(printable(words))}</text>'


class _Timeline:
    def __init__(self, soak: SlowTicks, name: str) -> None:
        self._soak, self._id = soak, f"tick-{digest_of(name)}"
        self._ticks = window_ticks(soak.evidence)
        self._seconds = soak.outcome.assessment.figures["window_s"]
        self._powers = range(
            math.floor(math.log10(max(0.1, float(np.median(self._ticks.values))))),
            math.ceil(math.log10(max(100, self._ticks.values.max()))) + 1,
        )

    def elements(self) -> Iterator[str]:
        lanes = self._lanes()
        below = _BOTTOM + _LINE * (len(lanes) + 3)
        height = below + _LINE * (_FRAMES_SHOWN + 1)
        yield (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
            f'viewBox="0 0 {_WIDTH} {height}" font-family="monospace" font-size="12">'
            '<rect width="100%" height="100%" fill="white"/>'
            "<style>.stack{visibility:hidden;scroll-margin-top:330px}"
            ".stack:target{visibility:visible}</style>"
        )
        yield from self._axes(below - 1.5 * _LINE)
        line = self._ticks.thinned(_RIGHT - _LEFT)
        points = (
            f"{self._x(s):.1f},{self._y(ms):.1f}"
            for s, ms in zip(line.times, line.values, strict=True)
        )
        yield f'<polyline points="{" ".join(points)}" fill="none" stroke="#c4c9cf"/>'
        for row, (label, times) in enumerate(lanes.items(), 1):
            y = _BOTTOM + _LINE * row
            marks = "".join(f"M{x},{y - 9}v10" for x in sorted({round(self._x(s)) for s in times}))
            yield (
                _text(_LEFT - 6, y, label, ' text-anchor="end"')
                + f'<path d="{marks}" stroke="#555"/>'
            )
        longest = sorted(self._soak.stalls, key=lambda stall: -stall.ms)[:_MOST_MARKS]
        for index, cause in enumerate(c for c in _COLOURS if any(s.cause == c for s in longest)):
            x = _LEFT + 110 * index
            yield f'<circle cx="{x + 4}" cy="13" r="5" fill="{_COLOURS[cause]}"/>' + _text(
                x + 14, 17, cause
            )
        hint = "Choose a slow tick to see its stack." if longest else "No tick was slow."
        yield _text(10, below, hint, ' fill="#555"')
        for index, stall in enumerate(longest):
            yield from self._mark(stall, f"{self._id}-{index}", below)
        yield "</svg>"

    def _lanes(self) -> dict[str, Iterable[float]]:
        evidence, stalls = self._soak.evidence, self._soak.stalls
        start, end = evidence.spans[WINDOW]
        asked = (b.time for b in evidence.batches if any("save-all" in c for c in b.commands))
        saves = [time - start for time in asked if start <= time <= end]
        saves += [stall.at_s or 0 for stall in stalls if stall.work == "autosave"]
        collections = window_pauses(evidence).times
        return {"collections": collections, "joins": self._soak.joins, "saves": saves}

    def _axes(self, labels_y: float) -> Iterator[str]:
        for power in self._powers:
            y = self._y(10.0**power)
            yield f'<path d="M{_LEFT},{y:.1f}H{_RIGHT}" stroke="#e8e8e8"/>'
            yield _text(_LEFT - 6, y + 4, f"{10.0**power:,g} ms", ' text-anchor="end"')
        for seconds in np.linspace(0, self._seconds, 6):
            anchor = "end" if seconds == self._seconds else "middle"
            yield _text(self._x(seconds), labels_y, f"{seconds:,.0f} s", f' text-anchor="{anchor}"')

    def _mark(self, stall: Stall, anchor: str, below: float) -> Iterator[str]:
        at_s = stall.at_s or 0
        culprit = Group([stall]).culprit
        about = f"At {at_s:,.1f} s, {span_in_words(stall.ms)}: {culprit}, {stall.cause}"
        place = f'cx="{self._x(at_s):.1f}" cy="{self._y(stall.ms):.1f}"'
        yield (
            f'<a href="#{anchor}"><circle {place} r="4" '
            f'fill="{_COLOURS[stall.cause]}"><title>{escape(printable(about))}</title></circle></a>'
        )
        # The culprit's frame must be among those shown, however deep its calls go.
        frames = [*reversed(stall.stack)]
        skipped = max(0, frames.index(stall.frame) - 5) if stall.frame in frames else 0
        frames = [*frames[:2], "…", *frames[skipped + 3 :]] if skipped else frames
        lines = [about, *(f"  {name:.{_LONGEST_FRAME}}" for name in frames[:_FRAMES_SHOWN])]
        yield f'<g class="stack" id="{anchor}">'
        yield f'<rect y="{below - _LINE}" width="{_WIDTH}" height="{2 * _LINE}" fill="white"/>'
        yield from (_text(10, below + _LINE * row, words) for row, words in enumerate(lines))
        yield "</g>"

    def _x(self, seconds: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * seconds / self._seconds

    def _y(self, ms: float) -> float:
        low, high = self._powers[0], self._powers[-1]
        share = (math.log10(max(ms, 10.0**low)) - low) / (high - low)
        return _BOTTOM - (_BOTTOM - _TOP) * share
