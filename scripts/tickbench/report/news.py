"""What the terminal says after each round of `repeats: auto`."""

from collections.abc import Iterator

from tickbench.analysis.comparison import Comparison
from tickbench.analysis.results import Results
from tickbench.analysis.sections.findings import comparison_finding
from tickbench.analysis.verdicts import compare
from tickbench.base.words import number, plural, printable
from tickbench.kinds.section import pieces
from tickbench.planning.plan import Plan
from tickbench.planning.runs import Run


def news_of(run: Run, next_plan: Plan) -> Iterator[str]:
    """Of the experiment that ran last: each answer once, and where the others stand."""
    if not any(experiment.minutes for experiment in run.plan.experiments):
        return
    results = Results(run.plan)
    started = {
        record.started: outcome.trial
        for outcome in results.counted
        if (record := outcome.attempt.record) and record.run == run.id
    }
    if not started or not (last := started[max(started)]).experiment.minutes:
        return
    ran = {trial.id for trial in started.values()}
    going_on = {t.cell for key, t in next_plan.trials.items() if key not in run.plan.trials}
    for each in compare(results, results.studies[last.experiment.name]):
        trials = [outcome.trial for outcome in each.cell.outcomes]
        if not any(trial.repeat == last.repeat and trial.id in ran for trial in trials):
            continue
        if trials[0].cell in going_on:
            yield _so_far(trials[0].cell, each)
        else:
            words = pieces(comparison_finding(run.plan, each, many_hosts=False))
            yield printable(
                "Answer: " + "".join(w if isinstance(w, str) else w.words for w in words)
            )


def _so_far(cell: str, comparison: Comparison) -> str:
    ratio, rounds = comparison.ratio, plural(len(comparison.sample.own), "round")
    interval = f" ({' to '.join(map(number, ratio.interval))})" if ratio.interval else ""
    return f"So far: {cell} has a ratio of {number(ratio.value)}{interval} after {rounds}."
