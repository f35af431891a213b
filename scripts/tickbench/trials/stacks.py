"""The stacks of a profiled window. They are kept beside the recording, whose reader needs a JDK."""

import contextlib

import numpy as np
from pydantic import BaseModel

from tickbench.base.errors import UserError
from tickbench.profiling.recording import Recording
from tickbench.profiling.waits import Timeline
from tickbench.servers.recordings import needs_jdk, profile_file, read_recording
from tickbench.trials.evidence import WINDOW, Evidence
from tickbench.trials.store import Store

STACKS = "stacks.json"
# The agent polls the bean, so it dates a tick up to a poll or two late.
_BEAN_LAG_SECONDS = 0.02


class _Stored(BaseModel):
    format: int = 1
    recording: Recording


def window_stacks(evidence: Evidence, store: Store) -> Recording:
    with contextlib.suppress(OSError, ValueError):
        return _Stored.model_validate_json((evidence.folder / STACKS).read_bytes()).recording
    kind = evidence.server.type
    if not (file := evidence.folder / str(profile_file(kind))).exists():
        raise UserError(f"{file} is missing.")
    if not store.may_install and needs_jdk(kind):
        raise UserError(f"Its {STACKS} is missing or damaged, and {file.name} needs a JDK.")
    recording = read_recording(kind, file, _timeline(evidence))
    store.remember(evidence.folder / STACKS, _Stored(recording=recording).model_dump_json())
    return recording


def _timeline(evidence: Evidence) -> Timeline:
    window, lag = evidence.spans[WINDOW], _BEAN_LAG_SECONDS * evidence.server.reads_tick_bean
    traced = [evidence.traced(event) for event in ("tick", "task")]
    spans = [np.column_stack([e.times - lag, e.times + e.values / 1000]) for e in traced]
    milliseconds = sum(evidence.durations(each.within(window)).sum() for each in traced)
    milliseconds += evidence.traced("tasks").within(window).values.sum()
    return Timeline(window, evidence.pauses, np.concatenate(spans), milliseconds / 1000)


def window_profile(evidence: Evidence, store: Store) -> Recording:
    """The tick threads' profile within the window, with the owners of their classes."""
    kind = evidence.server.type
    source = f"The window of {evidence.folder / str(profile_file(kind))}"
    recording = window_stacks(evidence, store).on_threads(kind.tick_threads, source)
    recording.owners = evidence.contents.owners if evidence.contents else {}
    return recording
