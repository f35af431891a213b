"""One experiment's section of the summary."""

from tickbench.analysis.reduce import Outcome
from tickbench.analysis.sections.breakdown import breakdown_blocks
from tickbench.analysis.sections.findings import comparison_finding, lone_finding
from tickbench.analysis.sections.published import published_blocks
from tickbench.analysis.sections.scaling import add_scaling
from tickbench.analysis.verdicts import Cell, Comparison, cells_of, compare, primary_metric
from tickbench.base.words import number
from tickbench.kinds import KINDS
from tickbench.kinds.capacity.section import capacity_section
from tickbench.kinds.kind import Metric
from tickbench.planning.plan import Experiment, Plan
from tickbench.report.charts import timeline_chart, trials_chart
from tickbench.report.markdown import Section, bullets, table, text


def experiment_section(plan: Plan, experiment: Experiment, outcomes: list[Outcome]) -> Section:
    if experiment.ladders:
        return capacity_section(plan, experiment)
    kind = KINDS[experiment.kind]
    primary = primary_metric(plan, experiment)
    cells = cells_of(experiment, outcomes)
    comparisons = compare(plan, experiment, outcomes)
    many_hosts = len({cell.host for cell in cells if cell.host}) > 1
    compared = {side.server for each in comparisons for side in (each.cell, each.baseline)}
    caveat = plan.caveat_of(experiment)

    section = Section(f"{text(experiment.name)} ({experiment.kind})")
    section.findings += [comparison_finding(plan, each, many_hosts) for each in comparisons]
    section.findings += [
        lone_finding(plan, cell, many_hosts) for cell in cells if cell.server not in compared
    ]
    section.blocks.append(
        bullets(
            f"{text(label)}: {text(kind.describe(kind.params.model_validate(params)))}."
            for label, params in experiment.configs.items()
        )
    )
    section.blocks += [f"*{text(caveat)}*"] if caveat else []
    section.blocks += [_verdict_table(comparisons, many_hosts)] if comparisons else []
    add_scaling(section, plan, cells, primary)
    section.blocks += trials_chart(cells, primary, caveat)
    section.blocks.append(_trial_table(cells, [primary, *kind.shown], many_hosts))
    section.blocks += [text(kind.note)] if kind.note else []
    section.blocks += published_blocks(experiment.published, cells) if experiment.published else []
    timeline = kind.timeline_of(primary) if kind.timeline_of else kind.timeline
    section.blocks += timeline_chart(cells, timeline, caveat) if timeline else []
    section.blocks += breakdown_blocks(kind.breakdown, cells) if kind.breakdown else []
    return section


def _place(cell: Cell, many_hosts: bool) -> str:
    return f"{cell.config} on host {cell.host}" if many_hosts else cell.config


def _verdict_table(comparisons: list[Comparison], many_hosts: bool) -> str:
    ratio = f"ratio of {comparisons[0].metric.name}"
    return table(
        ["config", "server", "baseline", ratio, "95% interval", "verdict", "trials left out"],
        (
            [
                _place(each.cell, many_hosts),
                each.cell.server,
                each.baseline.server,
                number(each.ratio.value),
                " to ".join(map(number, each.ratio.interval or [None])),
                each.verdict + ("" if each.seconds_apart is None else " (measured apart)"),
                each.left_out,
            ]
            for each in comparisons
        ),
    )


def _trial_table(cells: list[Cell], offered: list[Metric], many_hosts: bool) -> str:
    metrics = [m for m in dict.fromkeys(offered) if any(cell.values(m.column) for cell in cells)]

    def row(cell: Cell, outcome: Outcome) -> list[object]:
        figures = outcome.assessment.figures
        values = [number(figures.get(m.column)) if outcome.status == "ok" else "" for m in metrics]
        return [
            _place(cell, many_hosts),
            cell.server,
            outcome.trial.repeat,
            outcome.status,
            *values,
        ]

    return table(
        ["config", "server", "repeat", "status", *(metric.heading for metric in metrics)],
        (row(cell, outcome) for cell in cells for outcome in cell.outcomes),
    )
