"""The largest parts of some total, such as a heap, for each server and config."""

import heapq

from tickbench.analysis.verdicts import Cell
from tickbench.base.words import number
from tickbench.kinds.kind import Breakdown
from tickbench.report.markdown import table, text

_PARTS_SHOWN = 6


def breakdown_blocks(breakdown: Breakdown, cells: list[Cell]) -> list[str]:
    rows = []
    for cell in (cell for cell in cells if cell.valid):
        parts = breakdown.read(cell.valid[0].evidence())
        total = sum(parts.values())
        rows += [
            [cell.config, cell.server, f"{name:.100}", number(size), f"{size / total:.0%}"]
            for name, size in heapq.nlargest(_PARTS_SHOWN, parts.items(), key=lambda p: p[1])
        ]
    if not rows:
        return []
    return [
        f"{text(breakdown.heading)}, in the first valid trial:",
        table(["config", "server", "largest parts", breakdown.unit, "share"], rows),
    ]
