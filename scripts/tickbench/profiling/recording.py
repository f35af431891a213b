"""A recording as counted stacks, whichever profiler made it."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from tickbench.base.errors import UserError

WHOLE = (-math.inf, math.inf)
"""The window that leaves nothing out."""
_THREADS_LISTED = 20


class Stack(NamedTuple):
    thread: str
    frames: tuple[int, ...]
    """Places in the recording's `names`, outermost first."""
    samples: int
    truncated: bool = False


class Unit(BaseModel, frozen=True):
    """What a stack's `samples` count. spark weighs each sample by its time or its bytes."""

    name: Literal["samples", "microseconds", "bytes"] = "samples"
    per_sample: int = 1

    def show(self, count: int) -> str:
        if self.name == "samples":
            return f"{count:,} samples"
        return f"{count / 2**20:,.1f} MiB" if self.name == "bytes" else f"{count / 1000:,.0f} ms"


class Recording(BaseModel):
    names: list[str] = Field(default_factory=list)
    stacks: list[Stack] = Field(default_factory=list)
    gc_pauses_ms: list[float] = Field(default_factory=list)
    unit: Unit = Unit()
    owners: dict[str, str] = Field(default_factory=dict)
    """The plugin or mod of a class, or of a whole package."""
    lists_every_class: bool = False
    """Whether `owners` lists every class, as spark's does. No owner is then inferred."""

    def owner_of(self, frame: str) -> str | None:
        name = frame.rpartition(".")[0]
        return (
            self.owners.get(name) if self.lists_every_class else owner_of_class(self.owners, name)
        )

    def samples_by_thread(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for stack in self.stacks:
            counts[stack.thread] += stack.samples
        return counts

    def merged(self) -> "Recording":
        """The recording with equal stacks added up."""
        counts: Counter[tuple[str, tuple[int, ...], bool]] = Counter()
        for stack in self.stacks:
            counts[stack.thread, stack.frames, stack.truncated] += stack.samples
        stacks = [Stack(thread, frames, n, cut) for (thread, frames, cut), n in counts.items()]
        return self.model_copy(update={"stacks": stacks})

    def on_threads(self, pattern: str | None, source: object) -> "Recording":
        """The recording on the threads that match, or on all. `source` names it in a message."""
        found = self.samples_by_thread()
        if not found:
            raise UserError(f"{source} holds no samples.")
        chosen = {name for name in found if not pattern or re.fullmatch(pattern, name)}
        if not chosen:
            listed = [f"{name!r} ({n:,})" for name, n in found.most_common(_THREADS_LISTED)]
            more = f", and {len(found) - len(listed):,} more" if len(found) > len(listed) else ""
            raise UserError(
                f"{source} has no samples on the tick threads, whose names should match "
                f"'{pattern}'. It has samples on: {', '.join(listed)}{more}."
            )
        stacks = [stack for stack in self.stacks if stack.thread in chosen]
        return self.model_copy(update={"stacks": stacks})


def owner_of_class(owners: Mapping[str, str], name: str) -> str | None:
    keys = name, name.partition("$")[0], name.rpartition(".")[0]
    return next(filter(None, map(owners.get, keys)), None)


def pooled(recordings: Iterable[Recording]) -> Recording:
    whole = Recording()
    places: dict[str, int] = {}
    for recording in recordings:
        moved = [places.setdefault(name, len(places)) for name in recording.names]
        whole.stacks += [
            stack._replace(frames=tuple(map(moved.__getitem__, stack.frames)))
            for stack in recording.stacks
        ]
        whole.owners |= recording.owners
        whole.gc_pauses_ms += recording.gc_pauses_ms
    whole.names = list(places)
    return whole
