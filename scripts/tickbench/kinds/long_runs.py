"""What a long run adds to the short rounds of a server, as figures and in words."""

from collections.abc import Iterator, Sequence
from statistics import median

from tickbench.base.words import duration, number
from tickbench.statistics.freezes import Freeze, costliest_series, margin_ms, period_of
from tickbench.statistics.long_runs import Estimate, LongRun
from tickbench.trials.assessment import Metric
from tickbench.trials.outcome import Outcome

_NOTICED_FROM_MS = 250


def long_run_of(outcome: Outcome, metric: Metric) -> LongRun:
    assessment = outcome.assessment
    usual = assessment.usual(metric)
    if not (freezes := assessment.figures.get(metric.column, 0) - usual):
        return LongRun(usual)
    return LongRun(usual, freezes, margin_ms(assessment.freezes) / assessment.figures["ticks"])


def noticeable(freezes: Sequence[Freeze]) -> list[Freeze]:
    return [each for each in freezes if each.ms >= _NOTICED_FROM_MS]


def freezes_in_words(freezes: Sequence[Freeze], outcome: Outcome) -> str:
    """The freezes as in "for 3.00 s every 60 s". Empty if players would notice none."""
    if not (series := costliest_series(noticeable(freezes))):
        return ""
    ms = median(each.ms for each in series)
    length = f"{number(ms / 1000)} s" if ms >= 1000 else f"{number(ms)} ms"
    if period := period_of(series):
        return f"for {length} every {duration(period)}"
    times = {1: "once", 2: "twice"}.get(len(series), f"{len(series):,} times")
    return f"for {length}, {times} in {duration(outcome.assessment.figures['window_s'])}"


def long_run_sentences(estimate: Estimate, own: Outcome, baseline: Outcome) -> Iterator[str]:
    """What the long runs changed about a ratio, or that they bore it out."""
    runs = {"it": own, "the baseline": baseline}
    frozen = [
        f"{who} freezes {words}"
        for who, run in runs.items()
        if (words := freezes_in_words(run.assessment.freezes, run))
    ]
    if frozen and (usual := estimate.usual.value):
        change = f"{abs(usual - 1):.0%} {'longer' if usual > 1 else 'shorter'}"
        change = "as long" if change.startswith("0%") else change
        yield f"Its usual tick is {change}, but {' and '.join(frozen)}."
    if estimate.agreement is not None:
        yield f"Long runs agreed with the rounds, to within {max(estimate.agreement, 0.01):.0%}."
    elif estimate.ratio.interval:
        age = duration(own.trial.experiment.long_run_seconds)
        yield f"That is by long runs, once they were {age} old: short rounds gave another ratio."


def fault_of(long_runs: Sequence[Outcome], server: str) -> str:
    """Why a server has no long run to go by."""
    if not long_runs:
        return f"{server} has no long run yet"
    return (
        f"the long run of {server} {'failed' if long_runs[-1].status == 'failed' else 'is invalid'}"
    )
