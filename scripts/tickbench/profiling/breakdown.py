"""The figures of a recording: kinds of work, Amdahl bounds, hot methods and named frames."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tickbench.base.errors import UserError
from tickbench.profiling.frames import OBFUSCATED, OF_THE_GAME, TICKS_SOMETHING, frames_matching
from tickbench.profiling.recording import Recording, Unit
from tickbench.profiling.rules import (
    GC,
    IDLE,
    UNCLASSIFIED,
    Category,
    Classifier,
    Profiling,
)

_MANY_TRUNCATED, _MANY_UNCLASSIFIED = 0.05, 0.25
_FEW_SAMPLES = 200
# A call such as `getBlockState` reaches the wait for a chunk within this many frames.
_DEPTH_OF_A_CALL = 12


class Wait(NamedTuple):
    cause: str
    """What the thread waited for, such as `the network`."""
    frame: str
    addon: str | None


@dataclass
class Breakdown:
    """Every count is of samples."""

    categories: Counter[Category] = field(default_factory=Counter)
    """The samples by kind of work. Each sample is in exactly one."""
    truncated: int = 0
    methods: Counter[str] = field(default_factory=Counter)
    """Busy samples by their innermost frame."""
    named_frames: Counter[str] = field(default_factory=Counter)
    """Busy samples with the frame anywhere in their stack, so these overlap."""
    gc_pauses_ms: list[float] = field(default_factory=list)
    addons: Counter[str] = field(default_factory=Counter)
    """Busy samples by the plugin or mod of their innermost frame that has one."""
    addons_in_the_game: Counter[str] = field(default_factory=Counter)
    """The part of those that lay in the game's code, which it had called, but for its waits."""
    waits: Counter[Wait] = field(default_factory=Counter)
    """The busy samples in which a thread waited."""
    obfuscated: int = 0
    unit: Unit = field(default_factory=Unit)

    @property
    def is_obfuscated(self) -> bool:
        return self.obfuscated > (self.busy - self.kinds[GC.kind]) / 2

    @property
    def samples(self) -> int:
        return self.categories.total()

    @property
    def busy(self) -> int:
        return self.samples - self.categories[IDLE]

    def share(self, samples: int) -> float:
        return samples / self.busy

    @property
    def kinds(self) -> Counter[str]:
        """Busy samples, with the parts of each kind added up."""
        kinds: Counter[str] = Counter()
        for category, samples in self.categories.items():
            if category != IDLE:
                kinds[category.kind] += samples
        return kinds

    def share_of(self, work: Category) -> float:
        return self.share(self.samples_of(work))

    def shift_from(self, before: "Breakdown", work: Category) -> float:
        """How far the share of this work has moved since another profile."""
        return self.share_of(work) - before.share_of(work)

    def samples_of(self, work: Category) -> int:
        """The samples of one kind of work, or of one part of it."""
        return self.categories[work] if work.part else self.kinds[work.kind]

    @property
    def truncated_share(self) -> float:
        return self.truncated / self.samples

    @property
    def unclassified_share(self) -> float:
        return self.share(self.categories[UNCLASSIFIED])

    @property
    def amdahl_bound(self) -> float:
        """The most that a core for each kind of work could gain over one core."""
        return self.busy / max(self.kinds.values())

    @property
    def amdahl_bound_mobs(self) -> float:
        """The Amdahl bound with one core for the mobs and one for the rest."""
        mobs = sum(samples for category, samples in self.categories.items() if category.is_mobs)
        return self.busy / max(mobs, self.busy - mobs)

    def doubts(self) -> list[str]:
        doubts = []
        if (samples := self.busy // self.unit.per_sample) < _FEW_SAMPLES:
            doubts.append(f"The shares are rough: they rest on only {samples} samples.")
        if self.truncated_share > _MANY_TRUNCATED:
            doubts.append(
                f"{percent(self.truncated_share)} of the stacks lost their outer frames, and may "
                "be in the wrong kind. On the JVM, raise -XX:FlightRecorderOptions:stackdepth."
            )
        if self.is_obfuscated:
            doubts.append(
                "The game's names are obfuscated in this version, so the kinds of work and their "
                "bounds do not apply. Time by plugin or mod does."
            )
        elif self.unclassified_share > _MANY_UNCLASSIFIED:
            doubts.append(
                f"No rule fits {percent(self.unclassified_share)} of the samples, so the bounds "
                "say little. Add rules under 'profiling:' in the config."
            )
        return doubts


def break_down(recording: Recording, profiling: Profiling, source: object) -> Breakdown:
    """Sorts a recording's samples into kinds of work. `source` names it in a message."""
    classify = Classifier(profiling.rules, recording.names)
    named = {each: frames_matching([each], recording.names) for each in profiling.named_frames}
    any_named = frozenset().union(*named.values())
    names = recording.names
    obfuscated = {at for at, name in enumerate(names) if OBFUSCATED.search(name)}
    owners = [recording.owner_of(name) for name in names] if recording.owners else []
    is_time = recording.unit.name != "bytes"
    found = Breakdown(gc_pauses_ms=recording.gc_pauses_ms, unit=recording.unit)
    for stack in recording.stacks:
        category = classify(stack.frames)
        found.categories[category] += stack.samples
        found.truncated += stack.samples * stack.truncated
        if category == IDLE or not stack.frames:
            continue
        may_wait = is_time and category.kind != GC.kind
        cause = classify.waits.cause(stack.frames) if may_wait else None
        method = names[stack.frames[-1]]
        if cause and method.startswith("("):
            method = f"{classify.waits.caller(stack.frames)} {method}"
        found.methods[method] += stack.samples
        found.obfuscated += stack.samples * (len(obfuscated.intersection(stack.frames)) > 1)
        wait = Wait(cause, classify.waits.caller(stack.frames), None) if cause else None
        of_the_game: list[str] = []
        for frame in reversed(stack.frames if owners else ()):
            if owner := owners[frame]:
                found.addons[owner] += stack.samples
                if wait and _is_one_call(of_the_game):
                    wait = Wait(wait.cause, names[frame], owner)
                elif of_the_game:
                    found.addons_in_the_game[owner] += stack.samples
                break
            if names[frame].startswith(OF_THE_GAME):
                of_the_game.append(names[frame])
        if wait:
            found.waits[wait] += stack.samples
        present = any_named.intersection(stack.frames)
        for pattern, frames in named.items():
            if not present.isdisjoint(frames):
                found.named_frames[pattern] += stack.samples
    if not found.busy:
        raise UserError(f"{source} shows no work: the tick threads were idle in every sample.")
    return found


def _is_one_call(frames: Sequence[str]) -> bool:
    """Whether an addon asked the game for something, and did not just wrap a part of its tick."""
    return len(frames) <= _DEPTH_OF_A_CALL and not any(map(TICKS_SOMETHING.search, frames))


def work_of(breakdowns: Iterable[Breakdown]) -> list[Category]:
    """The kinds in any of them, largest first, each followed by its parts."""
    together = Breakdown(sum((each.categories for each in breakdowns), Counter()))
    parts = [category for category, _ in together.categories.most_common() if category.part]
    return [
        work
        for kind, _ in together.kinds.most_common()
        for work in (Category(kind), *(part for part in parts if part.kind == kind))
    ]


def percent(share: float) -> str:
    return f"{share:.1%}"


def points(change: float) -> str:
    """A change of a share, in percentage points."""
    return f"{change * 100:+z.1f}"
