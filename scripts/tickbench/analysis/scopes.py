"""Whether two servers' figures cover the same work, and enough of it for a verdict."""

from collections.abc import Iterable
from statistics import fmean

from tickbench.analysis.cells import Cell
from tickbench.base.words import number
from tickbench.statistics.ratio import Verdict
from tickbench.trials.assessment import Metric
from tickbench.trials.evidence import PAUSES
from tickbench.trials.outcome import Outcome

# An older game's idle loop uses a few per cent of a core, which varies by about this much a tick.
_SMALLEST_DIFFERENCE_MS = 1


def different_scopes(cell: Cell, baseline: Cell, metric: Metric) -> str | None:
    own, other = (
        {*filter(None, (each.assessment.scopes.get(metric.column) for each in side.valid))}
        for side in (cell, baseline)
    )
    if not own or not other or own == other:
        return None
    return (
        f"its {metric.name} covers {' or '.join(sorted(own))}, and that of {baseline.server} "
        f"covers {' or '.join(sorted(other))}. Choose another 'metric'"
    )


def hidden_waits(outcomes: Iterable[Outcome]) -> str | None:
    """Why trials of `load`'s first method get no verdict: it paused servers that may wait."""
    for outcome in outcomes:
        record, server = outcome.attempt.record, outcome.trial.server
        is_older = record and record.identity and record.identity.method.get("method version") == 1
        may_wait = server.own_addons_key or server.settings.source or not server.type.host
        is_ours = not outcome.trial.experiment.own_kind
        if is_ours and is_older and may_wait and (outcome.attempt.folder / PAUSES).exists():
            return (
                f"an older method measured {server.name} in turns, which hid any wait within "
                "a tick. The next run measures it again"
            )
    return None


def saturation(metric: Metric, own: list[float], baseline: list[float]) -> str | None:
    """Why a capped metric gives no verdict: two servers at 20 TPS may take 1 and 30 ms a tick."""
    if not metric.saturates_at or max(fmean(own), fmean(baseline)) < metric.saturates_at:
        return None
    return (
        f"its {metric.name} cannot tell apart servers that keep up. Raise the load, choose "
        "another 'metric', or give its type 'report_commands' that it answers"
    )


def uncounted_difference(
    cell: Cell, baseline: Cell, metric: Metric, verdict: Verdict, same_within: float
) -> str | None:
    """An objection, if the verdict could come from work that the metric does not count."""
    sides = [[each.assessment.uncounted_ms for each in side.valid] for side in (cell, baseline)]
    if not all(side and all(metric.column in each for each in side) for side in sides):
        return None
    own, other = (fmean(each[metric.column] for each in side) for side in sides)
    hidden = own - other
    mean, usual = (fmean(f[metric.column] for f in side.figures) for side in (cell, baseline))
    shown = mean - usual
    if verdict == "same":
        is_upset = abs(shown + hidden) > same_within * usual
    else:
        is_upset = hidden / -shown > 0.5
    if not is_upset or abs(hidden) < _SMALLEST_DIFFERENCE_MS:
        return None
    return (
        f"its tick thread works {number(abs(hidden))} ms a tick {'more' if hidden > 0 else 'less'} "
        f"between ticks than that of {baseline.server}, which its {metric.name} leaves out. "
        "'metric: main_thread_ms_per_tick' counts it"
    )
