"""The rule that analyses the profiles of valid trials."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import BaseModel

from tickbench.analysis.reduce import Outcome, reduce_plan
from tickbench.analysis.tables import write_csv
from tickbench.base import paths
from tickbench.base.digests import digest_of, source_digest
from tickbench.base.errors import UserError
from tickbench.kinds.load.procedure import WINDOW
from tickbench.planning.plan import Plan
from tickbench.profiling.breakdown import Breakdown, break_down, work_of
from tickbench.profiling.jfr import read_jfr
from tickbench.profiling.recording import Recording
from tickbench.profiling.rules import Profiling, with_defaults
from tickbench.profiling.v8 import read_v8
from tickbench.servers.platforms import JFR_RECORDING, V8_PROFILE
from tickbench.servers.tools import JFR_READER

_CACHE = "stacks.json"
_METHODS_LISTED = 20
_COLUMNS: dict[str, Any] = {
    **dict.fromkeys(("experiment", "server", "config"), pl.String),
    "repeat": pl.Int64,
    **dict.fromkeys(("level", "name"), pl.String),
    "samples": pl.Int64,
    **dict.fromkeys(("share", "ms_per_tick"), pl.Float64),
    "busy_samples": pl.Int64,
    **dict.fromkeys(("truncated_share", "unclassified_share"), pl.Float64),
    **dict.fromkeys(("amdahl_bound", "amdahl_bound_mobs"), pl.Float64),
    **dict.fromkeys(("trial", "host", "caveat"), pl.String),
}


@dataclass(frozen=True)
class TrialProfile:
    outcome: Outcome
    breakdown: Breakdown

    def ms_per_tick(self, samples: int) -> float | None:
        """Their share of the mean tick. Samplers skip beats, so a count is no clock."""
        figures = self.outcome.assessment.figures
        tick_ms = figures.get("mspt_mean", figures.get("own_mspt"))
        return None if tick_ms is None else tick_ms * self.breakdown.share(samples)


class _Cached(BaseModel):
    format: int = 1
    key: str
    recording: Recording


def is_profiled(outcome: Outcome) -> bool:
    return outcome.counts and outcome.status == "ok" and bool(outcome.trial.params.get("profile"))


def analyse(outcome: Outcome, profiling: Profiling) -> tuple[TrialProfile, Recording]:
    """Of the tick threads, within the window."""
    server = outcome.trial.server
    is_node = server.type.platform == "node"
    file = outcome.attempt.folder / (V8_PROFILE if is_node else JFR_RECORDING)
    source = f"The window of {file}"
    recording = _read(file, is_node, outcome.evidence().spans[WINDOW])
    recording = recording.on_threads(server.type.tick_threads, source)
    return TrialProfile(outcome, break_down(recording, profiling, source)), recording


def write_profiles(plan: Plan) -> None:
    profiling = with_defaults(plan.profiling)
    rows: list[dict[str, object]] = []
    for outcome in filter(is_profiled, reduce_plan(plan)):
        with contextlib.suppress(UserError):  # the summary says what is missing, and why
            rows += _rows(analyse(outcome, profiling)[0])
    write_csv(pl.DataFrame(rows, schema=_COLUMNS), "profiles.csv")


def _read(file: Path, is_node: bool, window: tuple[float, float]) -> Recording:
    """The stacks are cached before any rule is applied, so new rules start no JVM."""
    if not file.exists():
        raise UserError(f"{file} is missing.")
    readers = [source_digest(Path(__file__).parent), JFR_READER.digest]
    key = digest_of([*readers, file.stat().st_size, window])
    with contextlib.suppress(OSError, ValueError):
        cached = _Cached.model_validate_json(file.with_name(_CACHE).read_bytes())
        if cached.key == key:
            return cached.recording
    recording = (read_v8 if is_node else read_jfr)(file, window)
    stored = _Cached(key=key, recording=recording)
    paths.write_atomically(file.with_name(_CACHE), stored.model_dump_json())
    return recording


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
        "named frame": found.named_frames.most_common(),
        "method": found.methods.most_common(_METHODS_LISTED),
    }
    for level, counts in levels.items():
        for name, samples in counts:
            own = {"level": level, "name": name, "samples": samples, "share": found.share(samples)}
            yield whole | own | {"ms_per_tick": profile.ms_per_tick(samples)}
