"""The rules that sort stacks into kinds of work. They are data: config/profile-rules.yaml."""

import functools
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from pydantic import Field

from tickbench.base import paths
from tickbench.base.document import Document, read_document
from tickbench.base.settings import Line, Settings, matching
from tickbench.profiling.frames import WaitFinder, frames_matching

RULES_FILE = paths.WORKFLOW / "config" / "profile-rules.yaml"

Label = Annotated[Line, Field(min_length=1, max_length=100)]
Pattern = Annotated[
    Label,
    matching(r"(?=.*[^*\s])[^*]*(\*[^*]*){0,3}", "a frame's name or a part, with up to three '*'"),
]


class ProfileRule(Settings):
    """Sends samples to a kind of work."""

    kind: Label
    """The kind of work. One that starts with `entities:` is the mobs'; `idle` is in no share."""
    part: Label | None = None
    """A name for these samples inside their kind, as POI search is inside the brain."""
    frames: Annotated[list[Pattern], Field(min_length=1)]
    """The stack must have one of these frames, such as `Brain.tick` or `com.example`."""
    within: list[Pattern] = Field(default_factory=list)
    """Patterns of which the stack must also match one, if any are given."""


class Profiling(Settings):
    """How profiles are analysed. Changing these repeats no trial."""

    rules: list[ProfileRule] = Field(default_factory=list)
    """Your rules, tried in order before those of `config/profile-rules.yaml`.
    The first match wins."""
    named_frames: list[Pattern] = Field(default_factory=list)
    """More frames whose inclusive share is reported."""


class Category(NamedTuple):
    kind: str
    part: str | None = None

    def __str__(self) -> str:
        return f"{self.kind} / {self.part}" if self.part else self.kind

    @property
    def is_mobs(self) -> bool:
        return self.kind.startswith("entities:")


IDLE, UNCLASSIFIED = Category("idle"), Category("unclassified")
GC = Category("GC")
WAITING = Category("waiting")
"""A wait that no rule fits. Any other counts for the kind of work that waited."""


def read_profiling(document: Document) -> Profiling:
    return document.validate(Profiling, document.data.get("profiling", {}), ("profiling",))


def with_defaults(own: Profiling) -> Profiling:
    defaults = _defaults()
    return Profiling(
        rules=own.rules + defaults.rules,
        named_frames=list(dict.fromkeys(own.named_frames + defaults.named_frames)),
    )


@functools.cache
def _defaults() -> Profiling:
    return read_profiling(read_document(RULES_FILE))


class Classifier:
    """Gives each stack of one recording its kind of work."""

    def __init__(self, rules: Sequence[ProfileRule], names: Sequence[str]) -> None:
        self._rules = [
            (
                IDLE if rule.kind == IDLE.kind else Category(rule.kind, rule.part),
                frames,
                frames_matching(rule.within, names) if rule.within else frames,
            )
            for rule in rules
            if (frames := frames_matching(rule.frames, names))
        ]
        self._telling = frozenset().union(*(frames | within for _, frames, within in self._rules))
        self.waits = WaitFinder(names)

    def __call__(self, stack: Sequence[int]) -> Category:
        telling = self._telling.intersection(stack)
        for category, frames, within in self._rules:
            if not telling.isdisjoint(frames) and not telling.isdisjoint(within):
                return category
        if not self.waits.cause(stack):
            return UNCLASSIFIED
        return IDLE if self.waits.is_a_main_loop(stack) else WAITING
