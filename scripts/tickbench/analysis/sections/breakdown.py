"""The largest parts of some total, such as a heap, for each server and config."""

import heapq

from tickbench.analysis.cells import Cell
from tickbench.base.words import number
from tickbench.kinds.presentation import Breakdown
from tickbench.kinds.section import (
    Block,
    Table,
)
from tickbench.trials.evidence import EvidenceError

_PARTS_SHOWN = 6


def breakdown_blocks(breakdown: Breakdown, cells: list[Cell]) -> list[Block]:
    rows: list[list[str]] = []
    for cell in (cell for cell in cells if cell.valid):
        try:
            parts = breakdown.read(cell.valid[0].evidence())
        except EvidenceError as error:  # only unsealed evidence gets this far
            rows.append([cell.config, cell.server, str(error), "", ""])
            continue
        total = sum(parts.values())
        rows += [
            [cell.config, cell.server, f"{name:.100}", number(size), f"{size / total:.0%}"]
            for name, size in heapq.nlargest(_PARTS_SHOWN, parts.items(), key=lambda p: p[1])
        ]
    if not rows:
        return []
    return [
        f"{breakdown.heading}, in the first valid trial:",
        Table(["config", "server", "largest parts", breakdown.unit, "share"], rows),
    ]
