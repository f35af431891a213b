"""Plain sentences, made from the data."""

from statistics import geometric_mean

from tickbench.analysis.verdicts import Cell, Comparison, primary_metric, same_game
from tickbench.base.words import command_line, duration, number, plural
from tickbench.kinds import KINDS
from tickbench.planning.plan import Plan
from tickbench.report.markdown import code, text
from tickbench.statistics.ratio import MAX_REPEATS_ADVISED, MIN_TRIALS


def comparison_finding(plan: Plan, comparison: Comparison, many_hosts: bool) -> str:
    cell, baseline = comparison.cell, comparison.baseline
    kind = KINDS[cell.experiment.kind]
    sentences = [_context(cell, many_hosts) + _headline(plan, comparison)]
    if not kind.is_check:
        sentences += _ratio_sentences(comparison)
    if cell.valid and baseline.valid and not comparison.is_noise_floor:
        own, other = (kind.remark(side.means()) for side in (cell, baseline))
        sentences.append(f"It {own}; the baseline {other}.")
    for check, verdict in comparison.checks.items():
        if verdict != "broken":
            outcome = "held" if verdict == "same" else "has no result, so the game may differ"
            sentences.append(f"The check {text(check)} {outcome}.")
    if comparison.left_out:
        sentences.append(f"This leaves out {plural(comparison.left_out, 'trial')}.")
    if (gap := comparison.seconds_apart) is not None and not kind.is_check:
        sentences.append(
            f"The two sides were measured at different times, up to {duration(gap)} apart, and "
            f"machines drift. To measure them again together: {_retry_both(plan, comparison)}."
        )
    return " ".join([*sentences, *_closing(plan, cell, baseline)])


def _headline(plan: Plan, comparison: Comparison) -> str:
    server, base = text(comparison.cell.server), text(comparison.baseline.server)
    verdict = comparison.verdict
    if verdict == "broken":
        return f"{server} is **broken**: {text(comparison.objection).rstrip('.')}."
    if verdict == "inconclusive" and not comparison.is_noise_floor:
        reason = f": {text(comparison.objection)}" if comparison.objection else ""
        return f"{server} against {base} is **inconclusive**{reason}."
    if KINDS[comparison.cell.experiment.kind].is_check and verdict == "same":
        return f"{server} behaves the **same** as {base}."
    if comparison.is_noise_floor:
        alarm = f" It came out {verdict} than itself, so distrust verdicts this small."
        return (
            f"The **noise floor**: {server} is {base} under a second name, so only chance parts "
            f"them.{alarm if verdict in ('better', 'worse') else ''}"
        )
    if verdict == "same":
        return f"{server} is the **same** as {base}, within {plan.checks.same_within * 100:g}%."
    return f"{server} is **{verdict}** than {base}."


def _ratio_sentences(comparison: Comparison) -> list[str]:
    metric, span = comparison.metric, comparison.ratio.interval
    sides = comparison.cell, comparison.baseline
    sentences = []
    if (ratio := comparison.ratio.value) is not None:
        own, other = (number(geometric_mean(side.values(metric.column))) for side in sides)
        interval = f" (95% interval {number(span[0])} to {number(span[1])})" if span else ""
        sentences.append(
            f"Its {metric.name} was {own} {metric.unit} against {other} {metric.unit}, "
            f"a ratio of {number(ratio)}{interval}."
        )
    if span is None:
        counts = " and ".join(str(len(side.values(metric.column))) for side in sides)
        sentences.append(
            f"An interval needs {MIN_TRIALS} valid trials a side, and there are {counts}."
        )
    elif comparison.verdict == "inconclusive" and not comparison.is_noise_floor:
        needed = comparison.repeats_needed
        sentences.append(
            f"About {needed} repeats would settle it."
            if needed
            else f"Even {MAX_REPEATS_ADVISED:,} repeats might not settle it."
        )
    return sentences


def lone_finding(plan: Plan, cell: Cell, many_hosts: bool) -> str:
    """For a server that has no verdict."""
    experiment, server = cell.experiment, text(cell.server)
    kind = KINDS[experiment.kind]
    if cell.valid:
        means, metric = cell.means(), primary_metric(plan, experiment)
        sentence = (
            f"{server} {kind.remark(means)}, with a {metric.name} of "
            f"{number(means.get(metric.column))} {metric.unit} over "
            f"{plural(len(cell.valid), 'valid trial')}."
        )
    else:
        sentence = f"{server} has no valid trial."
    sentences = [_context(cell, many_hosts) + sentence]
    if cell.valid and cell.left_out:
        sentences.append(f"This leaves out {plural(cell.left_out, 'trial')}.")
    if not same_game(plan, experiment, cell.server):
        sentences.append(
            f"There is no verdict against {text(experiment.baseline)}, "
            "which simulates a different game."
        )
    return " ".join([*sentences, *_closing(plan, cell)])


def _context(cell: Cell, many_hosts: bool) -> str:
    parts = [cell.experiment.name, cell.experiment.describe(cell.config)]
    parts += [f"host {cell.host}"] if many_hosts and cell.host else []
    return f"**{text(', '.join(filter(None, parts)))}:** "


def _closing(plan: Plan, *cells: Cell) -> list[str]:
    warned = sum(bool(outcome.assessment.warnings) for cell in cells for outcome in cell.valid)
    caveats = dict.fromkeys(plan.servers[cell.server].type.caveat for cell in cells if cell.valid)
    warnings = [f"See the warnings on {plural(warned, 'trial')}."] if warned else []
    return warnings + [f"*{text(caveat)}*" for caveat in caveats if caveat]


def _retry_both(plan: Plan, comparison: Comparison) -> str:
    sides = [side.valid[0].trial.cell for side in (comparison.baseline, comparison.cell)]
    return code(command_line(["tickbench", "retry", *sides, *plan.sources.file_options()]))
