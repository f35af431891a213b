"""The evidence that a `chunkgen` trial adds, and what Chunky's messages mean."""

import re
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field

from tickbench.trials.evidence import Evidence

WARM_UP, GENERATE = "warm-up", "generate"
REGIONS = "regions"
"""The folder of the region files that parity compares."""
SHARED_WORLD = "world"
_RECORD = "chunkgen.json"

_TASK = re.compile(
    r"\[Chunky\] Task (started|running|finished|stopped|cancelled) (?:in|for) "
    r"(?:.*Processed: (\d+) chunks)?"
)


@dataclass(frozen=True)
class TaskEvent:
    time: float
    state: str
    processed: int

    @property
    def is_last(self) -> bool:
        return self.state not in ("started", "running")


def task_event(time: float, message: str) -> TaskEvent | None:
    found = _TASK.search(message)
    return TaskEvent(time, found[1], int(found[2] or 0)) if found else None


class Generation(BaseModel):
    messages: dict[str, list[tuple[float, str]]] = Field(default_factory=dict)
    """Chunky's messages with the times at which they arrived, by phase."""
    uses_opencl: bool = False
    full_chunks: int = 0
    """How many full chunks of the square were on disk after the server had stopped."""
    world_bytes: int = 0
    damage: str | None = None
    """Why the chunks could not be counted."""

    def events(self, phase: str) -> list[TaskEvent]:
        return list(filter(None, (task_event(*each) for each in self.messages.get(phase, []))))

    def save(self, attempt: Path) -> None:
        (attempt / _RECORD).write_text(self.model_dump_json(indent=1), encoding="utf-8")

    @classmethod
    def load(cls, evidence: Evidence) -> "Generation":
        return evidence.parsed(_RECORD, cls.model_validate_json)
