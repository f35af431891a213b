"""Figures from elsewhere, beside the user's own."""

from tickbench.analysis.verdicts import Cell
from tickbench.base.words import number
from tickbench.kinds import KINDS
from tickbench.planning.models import Published
from tickbench.report.markdown import table, text


def published_blocks(published: Published, cells: list[Cell]) -> list[str]:
    experiment = cells[0].experiment
    kind = KINDS[experiment.kind]
    headings = {metric.column: metric.heading for metric in (kind.primary, *kind.shown)}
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
        f"The published figures are by {text(published.credit)}. They were not measured here, "
        f"and enter no verdict. {text(published.note)}".strip(),
        table(["config", "server", "figure", "yours, per run", "published, per run"], rows),
    ]
