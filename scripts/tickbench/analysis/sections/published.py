"""Figures from elsewhere, beside the user's own."""

from tickbench.analysis.cells import Cell
from tickbench.base.words import number
from tickbench.kinds.registry import kind_of
from tickbench.kinds.section import (
    Block,
    Table,
)
from tickbench.trials.trial import Published


def published_blocks(published: Published, cells: list[Cell]) -> list[Block]:
    experiment = cells[0].experiment
    kind = kind_of(experiment)
    headings = {
        metric.column: metric.heading
        for metric in (kind.measurement.primary, *kind.measurement.shown)
    }
    rows = [
        [
            cell.config,
            cell.server,
            headings.get(column, column),
            " / ".join(map(number, cell.values(column))) or "no valid trial",
            " / ".join(f"{value:,g}" for value in values),
        ]
        for cell in cells
        for runs in published.runs
        if runs.server == cell.server
        and all(str(experiment.configs[cell.config][k]) == v for k, v in runs.where.items())
        for column, values in runs.figures.items()
    ]
    return [
        f"The published figures are by {published.credit}. They were not measured here, "
        f"and enter no verdict. {published.note}".strip(),
        Table(["config", "server", "figure", "yours, per run", "published, per run"], rows),
    ]
