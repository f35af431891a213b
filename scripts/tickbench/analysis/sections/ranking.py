"""The order of more than two servers, and which of them cannot be told apart."""

import math
from dataclasses import replace

from tickbench.analysis.cells import Cell
from tickbench.analysis.comparison import Comparison, compare_cells
from tickbench.base.words import number
from tickbench.kinds.section import Text
from tickbench.kinds.study import Study


def ranking_of(study: Study, comparisons: list[Comparison]) -> Text:
    """A sentence that ranks the servers against one baseline, if at least three have a ratio."""
    placed = [
        (each.ratio.value, each.cell)
        for each in comparisons
        if each.ratio.value and not each.objection and not each.is_noise_floor
    ]
    if len(placed) < 2:
        return ""
    metric, baseline = comparisons[0].metric, comparisons[0].baseline
    placed = sorted(
        [(1, baseline), *placed], key=lambda it: it[0], reverse=not metric.lower_is_better
    )
    cells = [cell for _, cell in placed]
    order = ", ".join(
        f"{cell.server} ({'the baseline' if cell is baseline else number(ratio)})"
        for ratio, cell in placed
    )
    ties = "; ".join(_listed(run) for run in _ties(study, cells))
    closing = f"These cannot be told apart: {ties}." if ties else "Each can be told from the next."
    unplaced = [c.cell.server for c in comparisons if c.cell not in cells and not c.is_noise_floor]
    absent = f" Left out, with no valid ratio or broken: {', '.join(unplaced)}." if unplaced else ""
    return f"By {metric.name}, best first: {order}. {closing}{absent}"


def _ties(study: Study, cells: list[Cell]) -> list[list[str]]:
    """The longest runs of the order whose two ends may be equal."""
    pairs = math.comb(len(cells), 2)

    def may_be_equal(one: Cell, other: Cell) -> bool:
        sample = compare_cells(study, one, other).sample
        if study.experiment.baseline not in (one.server, other.server):  # those have a verdict
            sample = replace(sample, comparisons=pairs)
        low, high = sample.ratio().interval or (1, 1)
        return low <= 1 <= high

    runs, reached = [], 0
    for first, cell in enumerate(cells):
        later = range(len(cells) - 1, max(first, reached), -1)
        if last := next((at for at in later if may_be_equal(cell, cells[at])), None):
            runs.append([each.server for each in cells[first : last + 1]])
            reached = last
    return runs


def _listed(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"
