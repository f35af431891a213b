"""One experiment's section of the summary."""

import itertools

from tickbench.analysis.cells import Cell, cells_of, primary_metric
from tickbench.analysis.comparison import Comparison, sample_of
from tickbench.analysis.results import Results
from tickbench.analysis.scopes import hidden_waits
from tickbench.analysis.sections.breakdown import breakdown_blocks
from tickbench.analysis.sections.charts import (
    narrowing_chart,
    ratio_points,
    timeline_charts,
    trials_chart,
)
from tickbench.analysis.sections.differences import difference_blocks
from tickbench.analysis.sections.findings import comparison_finding, context_of, lone_finding
from tickbench.analysis.sections.published import published_blocks
from tickbench.analysis.sections.ranking import ranking_of
from tickbench.analysis.sections.scaling import add_scaling
from tickbench.analysis.verdicts import compare
from tickbench.base.words import from_to, number
from tickbench.kinds.registry import kind_of
from tickbench.kinds.section import (
    Block,
    Bullets,
    Section,
    Table,
    Text,
    aside,
    code,
    spaced,
    strong,
)
from tickbench.kinds.study import Study
from tickbench.trials.assessment import Metric
from tickbench.trials.outcome import Outcome


def experiment_section(results: Results, study: Study) -> Section:
    plan, experiment, caveat = results.plan, study.experiment, study.caveat
    kind = kind_of(experiment)
    if kind.presentation.section:
        own = kind.presentation.section(study)
        own.blocks += difference_blocks(study)
        if older := hidden_waits(study.valid):
            own.findings = [
                spaced(each, strong(f"Do not rely on this: {older}.")) for each in own.findings
            ]
        return own
    primary, cells, comparisons = primary_metric(study), cells_of(study), compare(results, study)
    many_hosts = len(study.by_host()) > 1
    compared = {side.server for each in comparisons for side in (each.cell, each.baseline)}

    section = Section(f"{experiment.name} ({experiment.kind})")
    for _, group in itertools.groupby(comparisons, lambda c: (c.cell.config, c.cell.host)):
        together = [] if kind.measurement.is_check else list(group)
        if ranking := ranking_of(study, together):
            opening = context_of(together[0].cell, many_hosts)
            section.findings.append(spaced(opening, ranking, aside(caveat)))
    section.findings += [comparison_finding(plan, each, many_hosts) for each in comparisons]
    section.findings += [
        lone_finding(plan, study, cell, many_hosts) for cell in cells if cell.server not in compared
    ]
    configs = [
        f"{label}: {results.described(experiment, params)}."
        for label, params in experiment.configs.items()
    ]
    section.blocks += [Bullets(configs), aside(caveat)]
    section.blocks += [_verdict_table(comparisons, many_hosts)] if comparisons else []
    section.ratios = (
        [] if kind.measurement.is_check else list(ratio_points(comparisons, many_hosts))
    )
    section.blocks += narrowing_chart(study, comparisons)
    section.blocks += difference_blocks(study)
    section.blocks += _secondary_blocks(study, comparisons, many_hosts)
    add_scaling(section, study, cells, primary)
    section.blocks += trials_chart(cells, primary, caveat)
    section.blocks += [
        _trial_table(cells, [primary, *kind.measurement.shown], many_hosts),
        kind.presentation.note,
    ]
    section.blocks += published_blocks(experiment.published, cells) if experiment.published else []
    timeline = (
        kind.presentation.timeline_of(primary)
        if kind.presentation.timeline_of
        else kind.presentation.timeline
    )
    section.blocks += timeline_charts([c.aged for c in cells], timeline, caveat) if timeline else []
    section.blocks += (
        breakdown_blocks(kind.presentation.breakdown, cells) if kind.presentation.breakdown else []
    )
    return section


def _place(cell: Cell, many_hosts: bool) -> str:
    return f"{cell.config} on host {cell.host}" if many_hosts else cell.config


def _verdict_table(comparisons: list[Comparison], many_hosts: bool) -> Table:
    ratio = f"ratio of {comparisons[0].metric.name}"
    return Table(
        ["config", "server", "baseline", ratio, "95% interval", "verdict", "trials left out"],
        [
            [
                _place(each.cell, many_hosts),
                each.cell.server,
                each.baseline.server,
                number(each.ratio.value),
                from_to(each.ratio.interval),
                each.verdict + ("" if each.seconds_apart is None else " (measured apart)"),
                each.left_out,
            ]
            for each in comparisons
        ],
    )


def _secondary_blocks(study: Study, comparisons: list[Comparison], many_hosts: bool) -> list[Block]:
    rows = [
        [
            _place(each.cell, many_hosts),
            each.cell.server,
            metric.name,
            number(ratio.value),
            from_to(ratio.interval),
        ]
        for each in comparisons
        for metric in kind_of(study.experiment).metrics.values()
        if metric.column != each.metric.column
        and (ratio := sample_of(study, each.cell, each.baseline, each.pairs, metric).ratio()).value
    ]
    note: Text = [
        "Secondary figures decide nothing. ",
        code("metric"),
        " chooses the one that does.",
    ]
    heading = ["config", "server", "secondary figure", "ratio", "95% interval"]
    return [note, Table(heading, rows)] if rows else []


def _trial_table(cells: list[Cell], offered: list[Metric], many_hosts: bool) -> Table:
    metrics = [m for m in dict.fromkeys(offered) if any(cell.values(m.column) for cell in cells)]

    def row(cell: Cell, outcome: Outcome) -> list[object]:
        figures = outcome.assessment.figures
        values = [number(figures.get(m.column)) if outcome.status == "ok" else "" for m in metrics]
        return [
            _place(cell, many_hosts),
            cell.server,
            f"long run {outcome.trial.repeat}"
            if outcome.trial.is_long_run
            else outcome.trial.repeat,
            outcome.status,
            *values,
        ]

    return Table(
        ["config", "server", "repeat", "status", *(metric.heading for metric in metrics)],
        [row(cell, outcome) for cell in cells for outcome in cell.long_runs + cell.outcomes],
    )
