"""Where the tick goes in valid, profiled trials."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from tickbench.analysis.results import Results
from tickbench.base.errors import UserError
from tickbench.kinds.registry import kind_of, params_of
from tickbench.kinds.slow_ticks import SlowTicks
from tickbench.profiling.breakdown import Breakdown, break_down, work_of
from tickbench.profiling.recording import Recording
from tickbench.profiling.rules import Profiling, with_defaults
from tickbench.servers.recordings import profile_file
from tickbench.trials.outcome import Outcome
from tickbench.trials.stacks import window_profile

_METHODS_LISTED = 20
PROFILE_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("experiment", "server", "config"), str),
    "repeat": int,
    **dict.fromkeys(("level", "name"), str),
    "samples": int,
    **dict.fromkeys(("share", "ms_per_tick"), float),
    "busy_samples": int,
    **dict.fromkeys(("truncated_share", "unclassified_share"), float),
    **dict.fromkeys(("amdahl_bound", "amdahl_bound_mobs"), float),
    **dict.fromkeys(("trial", "host", "caveat"), str),
}
SLOW_TICK_COLUMNS: dict[str, type] = {
    **{"experiment": str, "server": str, "repeat": int, "at_s": float, "ms": float},
    **dict.fromkeys(("cause", "addon", "frame", "work", "held_by", "holding_thread"), str),
    **{"lost_ms": float, "is_at_a_join": bool},
    **dict.fromkeys(("config", "trial", "host", "caveat"), str),
}


@dataclass(frozen=True)
class TrialProfile:
    outcome: Outcome
    breakdown: Breakdown

    def ms_per_tick(self, samples: int) -> float | None:
        """The samples' share of the mean tick. Samplers skip beats, so a count is no clock."""
        figures = self.outcome.assessment.figures
        tick_ms = figures.get("mspt_mean", figures.get("own_mspt"))
        return None if tick_ms is None else tick_ms * self.breakdown.share(samples)


def is_profiled(outcome: Outcome) -> bool:
    trial = outcome.trial
    is_shown = outcome.status == "ok" and not trial.server.variant
    return is_shown and kind_of(trial.experiment).measurement.is_profiled(params_of(trial))


def analyse(outcome: Outcome, profiling: Profiling) -> tuple[TrialProfile, Recording]:
    """The profile of the tick threads, within the window."""
    recording = window_profile(outcome.evidence(), outcome.trial.experiment.store)
    source = (
        f"The window of {outcome.attempt.folder / str(profile_file(outcome.trial.server.type))}"
    )
    return TrialProfile(outcome, break_down(recording, profiling, source)), recording


def profile_rows(results: Results) -> Iterator[dict[str, object]]:
    for outcome in filter(is_profiled, results.counted):
        with contextlib.suppress(UserError):  # the summary says what is missing, and why
            yield from _rows(analyse(outcome, with_defaults(results.plan.profiling))[0])


def slow_tick_rows(results: Results) -> Iterator[dict[str, object]]:
    for outcome in filter(is_profiled, results.counted):
        trial = outcome.trial
        whole = {"experiment": trial.experiment.name, "server": trial.server.name}
        whole |= {"config": trial.config, "trial": trial.id, "host": outcome.host}
        more = {"repeat": trial.repeat, "caveat": trial.server.type.caveat or None}
        with contextlib.suppress(UserError):
            for stall in SlowTicks(outcome, results.plan.profiling).stalls:
                row = vars(stall) | whole | more
                yield {column: row[column] for column in SLOW_TICK_COLUMNS}


def _rows(profile: TrialProfile) -> Iterator[dict[str, object]]:
    trial, found = profile.outcome.trial, profile.breakdown
    whole = {
        "experiment": trial.experiment.name,
        "server": trial.server.name,
        "config": trial.config,
        "repeat": trial.repeat,
        "busy_samples": found.busy,
        "truncated_share": found.truncated_share,
        "unclassified_share": found.unclassified_share,
        "amdahl_bound": found.amdahl_bound,
        "amdahl_bound_mobs": found.amdahl_bound_mobs,
        "trial": trial.id,
        "host": profile.outcome.host,
        "caveat": trial.server.type.caveat or None,
    }
    levels = {
        "kind": found.kinds.most_common(),
        "part": [(str(work), found.samples_of(work)) for work in work_of([found]) if work.part],
        "addon": found.addons.most_common(),
        "wait": [(f"{each.frame} for {each.cause}", n) for each, n in found.waits.most_common()],
        "named frame": found.named_frames.most_common(),
        "method": found.methods.most_common(_METHODS_LISTED),
    }
    for level, counts in levels.items():
        for name, samples in counts:
            own = {"level": level, "name": name, "samples": samples, "share": found.share(samples)}
            yield whole | own | {"ms_per_tick": profile.ms_per_tick(samples)}
