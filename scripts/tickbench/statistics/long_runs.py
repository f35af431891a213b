"""One estimate from short rounds and long runs.

The rounds give the usual tick, unless the long runs show that the servers age differently.
The long runs give the freezes.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, geometric_mean
from typing import NamedTuple

from tickbench.statistics.ratio import MIN_TRIALS, Ratio, scatter_of, t_bound

# A long window scatters less than a short one, so this is more than two of its own deviations.
_AGREEING_WITHIN_DEVIATIONS = 2
_LARGEST_LOG = 100


class LongRun(NamedTuple):
    usual: float
    """The figure without the freezes."""
    freezes: float = 0
    """What the freezes add to it."""
    margin: float = 0
    """Half the width of the 95% interval of `freezes`."""


def mean_of(runs: Sequence[LongRun]) -> LongRun:
    usual, freezes, margins = zip(*runs, strict=True)
    return LongRun(geometric_mean(usual), fmean(freezes), math.hypot(*margins) / len(runs))


class Scatter(NamedTuple):
    """The scatter of a trial's log figure, among the trials of one server."""

    deviation: float
    freedom: int

    @classmethod
    def pooled(cls, servers: Iterable[Sequence[float]]) -> "Scatter":
        logs = [[*map(math.log, own)] for own in servers if len(own) > 1]
        freedom = sum(len(own) - 1 for own in logs)
        squares = sum(scatter_of(own) ** 2 * (len(own) - 1) for own in logs)
        return cls(math.sqrt(squares / (freedom or 1)), freedom)

    def agreement(self, rounds: int, runs: int = 1) -> float:
        """How far the log of a long run's figure may lie from that of the rounds by chance."""
        return _AGREEING_WITHIN_DEVIATIONS * self.deviation * math.sqrt(1 / runs + 1 / rounds)

    def margin(self, runs: int, error_rate: float) -> float:
        """Half the width of the interval of the log ratio between two servers' long runs."""
        return t_bound(self.freedom, error_rate) * self.deviation * math.sqrt(2 / runs)


@dataclass(frozen=True)
class Estimate:
    ratio: Ratio
    own: float
    baseline: float
    """The two servers' figures, once they are old."""
    usual: Ratio
    """The ratio without the freezes."""
    agreement: float | None = None
    """The share within which the long runs bore out the rounds. None if they did not."""
    needs_long_runs: bool = False
    """Whether more of them would narrow the interval more than rounds would."""


def with_long_runs(
    rounds: tuple[Sequence[float], Sequence[float]],
    runs: tuple[Sequence[LongRun], Sequence[LongRun]],
    of_rounds: Ratio,
    error_rate: float,
) -> Estimate:
    """Combines rounds, whose figures have no freezes, with long runs. Each is (own, baseline)."""
    own, baseline = map(mean_of, runs)
    usual, count, agreement = of_rounds, min(map(len, runs)), None
    aged = own.usual / baseline.usual
    if not usual.value or min(map(len, rounds)) < MIN_TRIALS:
        usual = Ratio(aged)
    else:
        scatter = Scatter.pooled(rounds)
        within = scatter.agreement(min(map(len, rounds)), count)
        if abs(math.log(aged / usual.value)) <= within:
            agreement = math.expm1(within)
        else:
            among_runs = Scatter.pooled([run.usual for run in side] for side in runs)
            scatter = scatter._replace(deviation=max(scatter.deviation, among_runs.deviation))
            factor = math.exp(scatter.margin(count, error_rate))
            usual = Ratio(aged, (aged / factor, aged * factor))
    assert usual.value
    whole = baseline.usual * usual.value + own.freezes, baseline.usual + baseline.freezes
    ratio = whole[0] / whole[1]
    if not usual.interval:
        return Estimate(Ratio(ratio), *whole, usual)
    of_freezes = math.hypot(own.margin / whole[0], baseline.margin / whole[1])
    below, above = (
        math.log((baseline.usual * end + own.freezes) / whole[0]) for end in usual.interval
    )
    interval = (
        ratio / math.exp(math.hypot(below, of_freezes)),
        ratio * math.exp(min(math.hypot(above, of_freezes), _LARGEST_LOG)),
    )
    needs_runs = agreement is None or of_freezes > above
    return Estimate(Ratio(ratio, interval), *whole, usual, agreement, needs_runs)
