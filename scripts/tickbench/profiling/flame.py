"""Flame graphs, each as one SVG file, with no script and no link."""

import bisect
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

from tickbench.profiling.breakdown import percent
from tickbench.profiling.recording import Recording, pooled
from tickbench.profiling.rules import IDLE, Category, Classifier, ProfileRule

_WIDTH, _MARGIN, _ROW = 1200, 10, 16
_FONT_SIZE, _CHARACTER_WIDTH = 11, 6.7
_NARROWEST = 1.0
_LEGEND_COLUMNS = 3
_COLOURS = (
    *("#f4a261", "#8ecae6", "#a7c957", "#e9c46a", "#cdb4db", "#f28482"),
    *("#76c7b7", "#d4a373", "#ffc8dd", "#9fb1ec", "#dce775"),
)
_GREY = "#d9d9d9"
_PARTS = 1_000_000  # of a ms, so that weights stay whole numbers
_STEPS = (1 / 2, 1 / 1.2, 1.2, 2)
_SHADES = (
    ("#5fa8dc", "less than half as much"),
    ("#bcdaf0", "less"),
    ("#e6e6e6", "within a fifth"),
    ("#f8c9b4", "more"),
    ("#ee8866", "more than twice as much"),
)

_Sample = tuple[tuple[int, ...], int, Category]


@dataclass(frozen=True)
class _Box:
    path: tuple[int, ...]
    """The frames of its callers, and then its own."""
    start: int
    samples: int
    category: Category | None
    """Its kind of work, or None where its samples are of several."""


def flame_graph(recording: Recording, rules: Sequence[ProfileRule], title: str, note: str) -> str:
    """An SVG flame graph of the busy samples."""
    stacks = _busy(recording, rules)
    sizes: Counter[Category] = Counter()
    for _, samples, category in stacks:
        sizes[category] += samples
    total = sizes.total()
    order = [Category(rule.kind, rule.part) for rule in rules]
    largest = [each for each, _ in sizes.most_common() if each in order][: len(_COLOURS)]
    colours = _assign_colours(largest, list(dict.fromkeys(order)))
    rests = {Category(each.kind): Category(each.kind, "the rest") for each in sizes if each.part}
    legend = [
        (colours[each], f"{percent(sizes[each] / total)} {rests.get(each, each)}")
        for each in largest
    ]
    legend.append((_GREY, "several kinds, or another"))

    def look(box: _Box) -> tuple[str, str]:
        size = f"{recording.unit.show(box.samples)}, {percent(box.samples / total)}"
        return colours.get(box.category, _GREY), size

    about = f"{recording.unit.show(total)}. Callers are above their callees. {note}"
    return _drawn(stacks, recording.names, look, title, about, legend)


def difference_graph(
    recordings: tuple[Recording, Recording],
    tick_ms: tuple[float, float] | None,
    rules: Sequence[ProfileRule],
    title: str,
    note: str,
) -> str:
    """A flame graph of the change: in ms per tick if both are known, and otherwise in shares.

    A frame's width is the sum of both sides, so that what has gone is seen as well as what came.
    """
    both = pooled(recordings)
    split, stacks = len(recordings[0].stacks), list[_Sample]()
    before: Counter[tuple[int, ...]] = Counter()
    for side, own in enumerate((both.stacks[:split], both.stacks[split:])):
        busy = _busy(both.model_copy(update={"stacks": own}), rules)
        weight = _PARTS * (tick_ms[side] if tick_ms else 1) / sum(count for _, count, _ in busy)
        for frames, samples, category in busy:
            stacks.append((frames, parts := round(samples * weight), category))
            for depth in range(len(frames) if side == 0 else 0):
                before[frames[: depth + 1]] += parts

    def look(box: _Box) -> tuple[str, str]:
        old, new = before[box.path] / _PARTS, (box.samples - before[box.path]) / _PARTS
        shade = bisect.bisect(_STEPS, new / old if old else math.inf)
        words = f"{old:.3f} to {new:.3f} ms per tick" if tick_ms else f"{old:.1%} to {new:.1%}"
        return _SHADES[shade][0], f"from {words}"

    about = f"Widths add both sides. Narrow frames differ by chance. {note}"
    return _drawn(stacks, both.names, look, title, about, _SHADES)


def _busy(recording: Recording, rules: Sequence[ProfileRule]) -> list[_Sample]:
    classify = Classifier(rules, recording.names)
    classified = ((each.frames, each.samples, classify(each.frames)) for each in recording.stacks)
    return [stack for stack in classified if stack[2] != IDLE]


def _drawn(
    stacks: list[_Sample],
    names: Sequence[str],
    look: Callable[[_Box], tuple[str, str]],
    title: str,
    about: str,
    legend: Sequence[tuple[str, str]],
) -> str:
    """The SVG that report/flame.js reads. `look` gives a box's colour and its size in words."""
    total, full_width = sum(samples for _, samples, _ in stacks), _WIDTH - 2 * _MARGIN
    scale = full_width / total
    boxes = list(_lay_out(stacks, names, _NARROWEST / scale))
    top = _ROW * (5 + (len(legend) - 1) // _LEGEND_COLUMNS)
    height = top + _ROW * max((len(box.path) for box in boxes), default=1) + _MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" font-family="monospace" font-size="{_FONT_SIZE}" '
        f'data-scale="{_MARGIN} {full_width} {total}">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{_MARGIN}" y="20" font-size="15">{_inert(title)}</text>',
        _label(_MARGIN, 1.5 * _ROW, about, _WIDTH),
    ]
    column_width = full_width / _LEGEND_COLUMNS
    for index, (colour, label) in enumerate(legend):
        row, column = divmod(index, _LEGEND_COLUMNS)
        x, y = _MARGIN + column * column_width, (3 + row) * _ROW
        parts += [
            _rectangle(x, y, _ROW - 1, colour),
            _label(x + _ROW, y, label, column_width - _ROW),
        ]
    for box in boxes:
        name, depth, width = names[box.path[-1]], len(box.path) - 1, box.samples * scale
        x, y, (colour, size) = _MARGIN + box.start * scale, top + _ROW * depth, look(box)
        parts.append(
            f'<g class="frame" data-box="{depth} {box.start} {box.samples}">'
            f"<title>{_inert(f'{name}: {size}')}</title>"
            f"{_rectangle(x, y, width - 0.3, colour)}{_label(x, y, short_name(name), width)}</g>"
        )
    return "\n".join([*parts, "</svg>\n"])


def short_name(frame: str) -> str:
    """A frame's name without its package or folder."""
    return frame.rpartition("/")[2] if ":" in frame else ".".join(frame.split(".")[-2:])


def with_its_origin(frame: str, addon: str | None = None) -> str:
    """A frame's short name, with its plugin or mod, or else its package."""
    origin = addon or frame.removesuffix(short_name(frame)).rstrip("./")
    return short_name(frame) + f" ({origin})" * bool(origin)


def _assign_colours(shown: list[Category], order: list[Category]) -> dict[Category | None, str]:
    """Colours kinds of work in the rules' order, so that each mostly keeps its colour."""
    colours: dict[Category | None, str] = {}
    for category in shown:
        wheel = itertools.islice(itertools.cycle(_COLOURS), order.index(category), None)
        colours[category] = next(colour for colour in wheel if colour not in colours.values())
    return colours


def _lay_out(stacks: list[_Sample], names: Sequence[str], fewest: float) -> Iterator[_Box]:
    """Siblings stand in the order of their names. Boxes too narrow to see are never built."""
    waiting = [(0, 0, stacks)]
    while waiting:
        depth, start, members = waiting.pop()
        callees = defaultdict(list)
        for member in members:
            if depth < len(member[0]):
                callees[member[0][depth]].append(member)
        for frame in sorted(callees, key=names.__getitem__):
            samples = sum(count for _, count, _ in callees[frame])
            if samples >= fewest:
                first, *others = {category for _, _, category in callees[frame]}
                path = callees[frame][0][0][: depth + 1]
                yield _Box(path, start, samples, None if others else first)
                waiting.append((depth + 1, start, callees[frame]))
            start += samples


def _rectangle(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{_ROW - 1}" fill="{colour}"/>'


def _label(x: float, y: float, text: str, width: float) -> str:
    room = int((width - 4) / _CHARACTER_WIDTH)
    shown = "" if room < 3 else text if len(text) <= room else f"{text[: room - 1]}…"
    return f'<text x="{x + 2:.1f}" y="{y + _FONT_SIZE}">{_inert(shown)}</text>'


def _inert(text: str) -> str:
    return escape(printable(text))


def printable(text: str) -> str:
    """Replaces control characters, which XML cannot hold and a terminal would obey."""
    return "".join(character if character.isprintable() else "\ufffd" for character in text)
