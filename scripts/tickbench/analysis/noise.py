"""What rounds of a server against itself say of the machine."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

import numpy as np

from tickbench.analysis.pairing import Pair
from tickbench.kinds.registry import kind_of
from tickbench.kinds.study import seconds_spent
from tickbench.statistics.ratio import MIN_TRIALS, t_bound
from tickbench.statistics.sequential import MAX_ROUNDS, error_rate
from tickbench.trials.outcome import Outcome

_FOUR_TIMES_IN_FIVE = 0.84  # standard errors beyond the bound


@dataclass(frozen=True)
class Noise:
    """The scatter of a server against itself, each as a standard deviation of logs."""

    pairs: Sequence[Pair]
    column: str

    @property
    def seconds_a_round(self) -> float:
        return seconds_spent(self._outcomes) / len(self.pairs)

    @property
    def of_the_ratio(self) -> float:
        return stdev(self._log(pair.own) - self._log(pair.baseline) for pair in self.pairs)

    @property
    def of_the_machine(self) -> float:
        """What both sides of a round share, and pairing takes out."""
        shared = stdev((self._log(p.own) + self._log(p.baseline)) / 2 for p in self.pairs)
        return math.sqrt(max(0, shared**2 - self.of_the_ratio**2 / 4))

    @property
    def of_the_window(self) -> float | None:
        """The part of the ratio's scatter that longer windows would take out. It is found from
        how a round's two halves differ. The rest belongs to each pair of processes.
        """
        changes = [(_change_within(p.own), _change_within(p.baseline)) for p in self.pairs]
        if not (halves := [(a - b) / 2 for a, b in changes if a is not None and b is not None]):
            return None
        return min(self.of_the_ratio, math.sqrt(fmean(each**2 for each in halves)))

    def resolved_in(self, minutes: float) -> tuple[int, float | None]:
        """The rounds that fit, and the least difference that they would find four times in five."""
        rounds = min(MAX_ROUNDS, int(60 * minutes / self.seconds_a_round))
        if rounds < MIN_TRIALS:
            return rounds, None
        bound = t_bound(rounds - 1, error_rate()) + _FOUR_TIMES_IN_FIVE
        return rounds, math.expm1(bound * self.of_the_ratio / math.sqrt(rounds))

    def figures(self, column: str) -> list[float]:
        return [f[column] for o in self._outcomes if column in (f := o.assessment.figures)]

    @property
    def _outcomes(self) -> list[Outcome]:
        return [outcome for pair in self.pairs for outcome in (pair.own, pair.baseline)]

    def _log(self, outcome: Outcome) -> float:
        return math.log(outcome.assessment.figures[self.column])


def _change_within(outcome: Outcome) -> float | None:
    timeline = kind_of(outcome.trial.experiment).presentation.timeline
    values = timeline.read(outcome.evidence()).values if timeline else np.empty(0)
    if len(values) < 2:
        return None
    early, late = np.array_split(values, 2)
    return math.log(late.mean() / early.mean())
