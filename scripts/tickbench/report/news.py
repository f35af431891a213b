"""What the terminal says while trials run: a line for each, and each answer as it comes."""

from collections.abc import Iterator

from tickbench.analysis.cells import Cell, primary_metric
from tickbench.analysis.comparison import Comparison, compare_cells
from tickbench.analysis.reduce import reduce_attempt
from tickbench.analysis.results import Results
from tickbench.analysis.sections.findings import change_of, comparison_finding
from tickbench.analysis.verdicts import compare
from tickbench.base.words import number, one_line
from tickbench.kinds.registry import kind_of
from tickbench.kinds.study import Study
from tickbench.planning.plan import Plan
from tickbench.planning.runs import Run
from tickbench.report.text import gist_of
from tickbench.trials.attempts import last_attempt_here
from tickbench.trials.outcome import Outcome
from tickbench.trials.trial import LONG_RUN, Experiment, Trial

_LONGEST_REASON = 300


def round_named(trial: Trial) -> str:
    experiment = trial.experiment
    config = kind_of(experiment).search.config_in_words(experiment, trial.config)[:60]
    round_ = f"{'long run' if trial.is_long_run else 'round'} {trial.repeat}"
    return one_line(
        ", ".join(filter(None, [experiment.name, config.removesuffix(LONG_RUN), round_]))
    )


def round_line(plan: Plan, outcomes: list[Outcome]) -> str:
    """The progress line for trials that ran together, with the estimates that they changed."""
    trial = outcomes[0].trial
    study = plan.study_of(trial.experiment)
    config = trial.config.removesuffix(LONG_RUN)
    own = ", ".join(_result(study, each) for each in outcomes)
    estimates = [
        f"; {each.cell.server} {_estimate(each)}"
        for each in _comparisons(plan, study, config, {o.trial.server.name for o in outcomes})
        if each.ratio.value and each.pairs and each.pairs[-1].own.trial.repeat >= trial.repeat
    ]
    return one_line(f"{round_named(trial)}: {own}{''.join(estimates)}")


def _result(study: Study, outcome: Outcome) -> str:
    server, metric = outcome.trial.server, primary_metric(study)
    in_words = kind_of(study.experiment).search.variant_in_words
    name = f"{in_words(study, server):.60}:" if server.variant else server.name
    if outcome.status != "ok":
        state = "FAILED" if outcome.status == "failed" else "is invalid"
        return f"{name} {state} ({outcome.reason:.{_LONGEST_REASON}})"
    value = outcome.assessment.figures.get(metric.column)
    is_shown = value is not None and not kind_of(study.experiment).measurement.is_check
    return f"{name} {number(value)} {metric.unit}".strip() if is_shown else f"{name} ok"


def _estimate(comparison: Comparison) -> str:
    ratio = comparison.ratio
    interval = f" ({' to '.join(map(change_of, ratio.interval))})" if ratio.interval else ""
    return f"so far {change_of(ratio.value or 1)}{interval}"


def _comparisons(plan: Plan, study: Study, config: str, among: set[str]) -> Iterator[Comparison]:
    """The comparisons that involve these servers. It reads only the cells that they need."""
    experiment = study.experiment
    names = [name for name in study.candidates if among & {name, experiment.baseline}]
    if not names or kind_of(experiment).measurement.is_check:
        return

    def cell(name: str) -> Cell:
        own = (t for t in _trials_of(plan, experiment) if t.server.name == name)
        own = (t for t in own if t.config.removesuffix(LONG_RUN) == config)
        found = [reduce_attempt(t, a, plan.checks) for t in own if (a := last_attempt_here(t))]
        return Cell.of(study, config, name, "", found)

    baseline = cell(experiment.baseline)
    yield from (compare_cells(study, cell(name), baseline) for name in names)


def _trials_of(plan: Plan, experiment: Experiment) -> Iterator[Trial]:
    return (trial for trial in plan.trials.values() if trial.experiment is experiment)


def news_of(run: Run, next_plan: Plan, last: Trial) -> Iterator[str]:
    """The answers that the round of `last` has settled."""
    plan, experiment = run.plan, last.experiment
    asked = (trial for key, trial in next_plan.trials.items() if key not in plan.trials)
    going_on = {trial.cell.removesuffix(LONG_RUN) for trial in asked}
    alike = (t for t in _trials_of(plan, experiment) if t.is_long_run == last.is_long_run)
    ran = {trial.cell.removesuffix(LONG_RUN) for trial in alike if trial.repeat == last.repeat}
    if (so_far := kind_of(experiment).search.news) and experiment.minutes:
        yield from so_far(Results(plan.changed(experiments=[experiment])).studies[experiment.name])
    if not experiment.minutes or ran <= going_on:
        return
    needed = [e for e in plan.experiments if e is experiment or e.name in experiment.checked_by]
    results = Results(plan.changed(experiments=needed))
    study, section = results.studies[experiment.name], kind_of(experiment).presentation.section
    if section and not any(cell.startswith(f"{experiment.name}/") for cell in going_on):
        yield from (f"Answer: {gist_of(each)}" for each in section(study).findings)
    for each in compare(results, study):
        if any(outcome.trial.cell in ran - going_on for outcome in each.cell.outcomes):
            yield f"Answer: {gist_of(comparison_finding(plan, each, many_hosts=False))}"
