"""Whether a config's verdicts let a change pass, and which frames it moved most."""

import contextlib
import math
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Literal, NamedTuple

from tickbench.analysis.cells import Cell
from tickbench.analysis.comparison import Comparison
from tickbench.analysis.profiles import analyse, is_profiled
from tickbench.analysis.results import Results
from tickbench.analysis.verdicts import compare
from tickbench.base.errors import UserError
from tickbench.kinds.registry import kind_of
from tickbench.profiling.rules import Profiling, with_defaults
from tickbench.statistics.ratio import t_bound

State = Literal["passed", "unsettled", "failed"]
_ERROR_RATE = 0.05
_FRAMES = 5


class Shift(NamedTuple):
    """A frame's own time on each side, in ms per tick."""

    frame: str
    baseline: float
    server: float


@dataclass(frozen=True)
class Judged:
    comparison: Comparison
    threshold: float | None
    """The share by which a server may be worse."""

    @property
    def verdict(self) -> str:
        each = self.comparison
        return each.verdict if each.cell.valid and each.baseline.valid else "missing"

    @property
    def is_check(self) -> bool:
        return kind_of(self.comparison.cell.experiment).measurement.is_check

    @property
    def is_from_elsewhere(self) -> bool:
        return _is_from_elsewhere(self.comparison)

    @property
    def state(self) -> State:
        ratio, limit = self.comparison.ratio, self.threshold
        if limit is None or self.is_check or self.comparison.objection or not ratio.interval:
            passed: State = "passed" if self.verdict in ("better", "same") else "unsettled"
            return "failed" if self.verdict in ("worse", "broken") else passed
        least, most = sorted(map(self._loss, ratio.interval))
        if least > 0:
            return "failed" if self._loss(ratio.value or 1) > limit else "passed"
        return "passed" if most <= limit or self.verdict == "same" else "unsettled"

    def _loss(self, ratio: float) -> float:
        return ratio - 1 if self.comparison.metric.lower_is_better else 1 - ratio


@dataclass(frozen=True)
class Gate:
    results: Results
    threshold: float | None
    judged: list[Judged]

    @classmethod
    def of(cls, results: Results, threshold: float | None) -> "Gate":
        found = (c for study in results.studies.values() for c in _nearest(compare(results, study)))
        return cls(
            results, threshold, [Judged(c, threshold) for c in found if not c.is_noise_floor]
        )

    @property
    def state(self) -> State:
        states = {each.state for each in self.judged}
        if "failed" in states:
            return "failed"
        return "passed" if states == {"passed"} and not self.results.plan.left_out else "unsettled"

    def shifts(self, comparison: Comparison) -> list[Shift]:
        profiling = with_defaults(self.results.plan.profiling)
        sides = (_frame_times(each, profiling) for each in (comparison.baseline, comparison.cell))
        return shifts_between(*sides)


def shifts_between(baseline: list[dict[str, float]], server: list[dict[str, float]]) -> list[Shift]:
    """The frames whose time changed beyond their noise, largest first, from each trial's times."""
    if min(len(baseline), len(server)) < 2:
        return []
    frames = dict.fromkeys(frame for trial in baseline + server for frame in trial)
    # Any of the frames might stand out by chance.
    bound = t_bound(len(baseline) + len(server) - 2, _ERROR_RATE / max(1, len(frames)))
    shifts = []
    for frame in frames:
        old, new = ([trial.get(frame, 0) for trial in side] for side in (baseline, server))
        noise = math.hypot(*(stdev(each) / math.sqrt(len(each)) for each in (old, new)))
        if abs(fmean(new) - fmean(old)) > bound * noise:
            shifts.append(Shift(frame, fmean(old), fmean(new)))
    return sorted(shifts, key=lambda each: -abs(each.server - each.baseline))[:_FRAMES]


def _frame_times(cell: Cell, profiling: Profiling) -> list[dict[str, float]]:
    """Each frame's ms per tick, in each trial."""
    profiles = []
    for outcome in filter(is_profiled, cell.valid):
        with contextlib.suppress(UserError):  # the summary says what is missing, and why
            profiles.append(analyse(outcome, profiling)[0])
    return [
        {frame: ms for frame, n in it.breakdown.methods.items() if (ms := it.ms_per_tick(n))}
        for it in profiles
    ]


def _is_from_elsewhere(comparison: Comparison) -> bool:
    outcomes = comparison.cell.outcomes + comparison.baseline.outcomes
    return any(each.attempt.record and not each.attempt.record.host.is_here for each in outcomes)


def _nearest(comparisons: list[Comparison]) -> list[Comparison]:
    """The comparisons that count here: another machine's only for a config not begun on this."""
    begun = {each.cell.config for each in comparisons if not _is_from_elsewhere(each)}
    return [c for c in comparisons if c.cell.config not in begun or not _is_from_elsewhere(c)]
