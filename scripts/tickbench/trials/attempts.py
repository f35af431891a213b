"""Attempts on disk: a numbered folder each, never overwritten."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.planning.plan import Trial
from tickbench.system.cores import Allotment
from tickbench.system.host import Host

FORMAT = 1
_RECORD = "attempt.json"
_RETRY_REQUEST = "retry"
INTERRUPTED = "the attempt was interrupted"


class Record(BaseModel):
    format: int = FORMAT
    trial: str
    kind: str
    params: dict[str, Any]
    server: dict[str, Any]
    run: str
    """Which start of the workflow it belongs to."""
    host: Host
    versions: dict[str, str]
    started: float
    ended: float | None = None
    failure: str | None = INTERRUPTED
    """None once it has completed. The first version on disk thus already allows for a kill."""
    quiet_wait_seconds: float = 0
    shared_world: str | None = None
    pinning: Allotment | None = None
    command: list[str] = Field(default_factory=list)
    spans: dict[str, tuple[float, float]] = Field(default_factory=dict)
    """The start and end of each phase, in epoch seconds."""


class _Format(BaseModel):
    format: int


@dataclass(frozen=True)
class Attempt:
    folder: Path

    @property
    def number(self) -> int:
        return int(self.folder.name)

    @cached_property
    def record(self) -> Record | None:
        """None if it is missing or damaged."""
        try:
            stored = (self.folder / _RECORD).read_bytes()
            if (found := _Format.model_validate_json(stored).format) > FORMAT:
                raise UserError(f"{self.folder} has format {found}: it needs a newer tickbench.")
            return Record.model_validate_json(stored)
        except (FileNotFoundError, ValidationError):
            return None

    @property
    def failure(self) -> str | None:
        return self.record.failure if self.record else f"its {_RECORD} is missing or damaged"

    def save(self, record: Record) -> None:
        paths.write_atomically(self.folder / _RECORD, record.model_dump_json(indent=1))


def attempts_at(trial: Trial) -> list[Attempt]:
    """Oldest first. The last one counts."""
    entries = trial.folder.iterdir() if trial.folder.is_dir() else ()
    attempts = [Attempt(entry) for entry in entries if entry.name.isdecimal()]
    return sorted(attempts, key=lambda attempt: attempt.number)


def finished_attempt(trial: Trial) -> Attempt | None:
    """None while the trial is pending."""
    attempts = attempts_at(trial)
    if attempts and attempts[-1].failure is None and not is_retry_requested(trial):
        return attempts[-1]
    return None


def begin_attempt(trial: Trial, record: Record) -> Attempt:
    number = max((attempt.number for attempt in attempts_at(trial)), default=0) + 1
    attempt = Attempt(trial.folder / str(number))
    attempt.save(record)
    (trial.folder / _RETRY_REQUEST).unlink(missing_ok=True)
    return attempt


def request_retry(trial: Trial) -> None:
    paths.write_atomically(trial.folder / _RETRY_REQUEST, "")


def is_retry_requested(trial: Trial) -> bool:
    return (trial.folder / _RETRY_REQUEST).exists()
