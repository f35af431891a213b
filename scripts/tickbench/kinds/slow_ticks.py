"""The slow ticks of a profiled trial, each with its cause."""

from dataclasses import replace

import numpy as np

from tickbench.profiling.causes import Causes
from tickbench.profiling.rules import Profiling, with_defaults
from tickbench.profiling.slow_ticks import TickParts
from tickbench.profiling.stalls import Stall, groups_of
from tickbench.trials.evidence import WINDOW, Evidence, Floats
from tickbench.trials.outcome import Outcome
from tickbench.trials.stacks import tick_parts

_NEAR_SECONDS, _LEAST_JOINS, _MOST = 0.3, 5, 0.9


class SlowTicks:
    def __init__(self, outcome: Outcome, profiling: Profiling) -> None:
        """Raises UserError if the trial's profile cannot be read."""
        self.outcome, self.evidence = outcome, outcome.evidence()
        parts = tick_parts(self.evidence, outcome.trial.experiment.store)
        self.is_known = parts is not None
        self.parts = parts or TickParts()
        self.causes = Causes(self.parts, with_defaults(profiling).rules)
        self.joins = _joins(self.evidence)
        stalls = [s for g in groups_of(self.causes.stalls()) for s in self._with_joins(g.stalls)]
        self.stalls = sorted(stalls, key=lambda stall: stall.at_s or 0)

    def _with_joins(self, alike: list[Stall]) -> list[Stall]:
        """Where frames do not show a join, ticks that match the joins one for one do."""

        def is_near(stall: Stall) -> bool:
            after = self.joins - (stall.at_s or 0)
            return bool(
                ((after > -_NEAR_SECONDS) & (after < stall.ms / 1000 + _NEAR_SECONDS)).any()
            )

        counts = sorted([len(alike), len(self.joins)])
        is_one_for_one = counts[0] >= max(_LEAST_JOINS, _MOST * counts[1])
        if is_one_for_one and sum(map(is_near, alike)) >= _MOST * len(alike):
            return [replace(stall, is_at_a_join=True) for stall in alike]
        return alike


def _joins(evidence: Evidence) -> Floats:
    """When bots joined, in seconds since the window opened."""
    start, end = evidence.spans[WINDOW]
    times = (event["time"] for event in evidence.bot_events("joined"))
    return np.array([time - start for time in times if start <= time <= end])
