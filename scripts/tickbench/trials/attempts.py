"""Attempts on disk: a numbered folder each, never overwritten."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from tickbench.base import paths
from tickbench.system.cores import Allotment
from tickbench.system.heartbeat import Disturbance
from tickbench.system.host import Host
from tickbench.trials.evidence import WINDOW
from tickbench.trials.identity import Identity
from tickbench.trials.store import FORMAT, require_known_format
from tickbench.trials.trial import Trial

RECORD = "attempt.json"
FIGURES_CACHE = "reduced.json"
_RETRY_REQUEST = "retry"
_SHARE_WORTH_A_REPEAT = 0.01
INTERRUPTED = "the attempt was interrupted"


class Sealed(BaseModel):
    size: int
    sha256: str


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
    """Why the attempt failed, or None once it has completed. The default allows for a kill."""
    quiet_wait_seconds: float = 0
    shared_world: str | None = None
    pinning: Allotment | None = None
    no_turns_because: str | None = None
    """Why it ran alone, although its parameters ask for turns."""
    is_companion: bool = False
    """Whether it ran again only beside a partner. Its earlier result still serves its own round."""
    unbuilt: dict[str, str] = Field(default_factory=dict)
    """Why a commit of its round does not build, by server. Nothing was then measured."""
    command: list[str] = Field(default_factory=list)
    spans: dict[str, tuple[float, float]] = Field(default_factory=dict)
    """The start and end of each phase, in epoch seconds."""
    disturbances: list[Disturbance] = Field(default_factory=list)
    keeps_stops: bool = False
    """Whether a stop of the machine is one of its findings, and so does not spoil it."""
    identity: Identity | None = None
    """What it measured. Format 1 has no identity, and no seal."""
    seal: dict[str, Sealed] = Field(default_factory=dict)
    """Each file of evidence as it was when the attempt ended."""

    @property
    def disturbance(self) -> Disturbance | None:
        """The first disturbance that spoils the attempt.
        A step of the clock does so at any time."""
        return next(filter(self._is_spoilt_by, self.disturbances), None)

    def _is_spoilt_by(self, each: Disturbance) -> bool:
        if each.cause == "step" or self.failure:
            return True
        if self.keeps_stops:
            return False
        if window := self.spans.get(WINDOW):
            return window[0] - each.seconds < each.at < window[1]
        return each.seconds > _SHARE_WORTH_A_REPEAT * ((self.ended or 0) - self.started)

    @property
    def span(self) -> tuple[float, float]:
        """From the wait for a quiet machine to its end."""
        return self.started - self.quiet_wait_seconds, self.ended or self.started

    @property
    def cores(self) -> int:
        """How many cores its server could use."""
        return len(self.pinning.server) if self.pinning else self.host.cores


@dataclass(frozen=True)
class Attempt:
    folder: Path

    @property
    def number(self) -> int:
        return int(self.folder.name)

    @cached_property
    def record(self) -> Record | None:
        """The attempt's record, or None if that is missing or damaged."""
        try:
            stored = (self.folder / RECORD).read_bytes()
            require_known_format(self.folder / RECORD, stored)
            return Record.model_validate_json(stored)
        except (FileNotFoundError, ValidationError):
            return None

    @property
    def has_lost_its_record(self) -> bool:
        """Whether there is evidence and no record. A kill before the record leaves no evidence."""
        return not self.record and any(f.suffix != ".part" for f in self.folder.iterdir())

    @property
    def failure(self) -> str | None:
        if self.has_lost_its_record:
            return f"{RECORD} is missing or damaged, so the next run measures this trial again"
        return self.record.failure if self.record else INTERRUPTED

    @property
    def site(self) -> str | None:
        return self.record.host.site if self.record else None

    def save(self, record: Record) -> None:
        paths.write_atomically(self.folder / RECORD, record.model_dump_json(indent=1))


def attempts_at(trial: Trial) -> list[Attempt]:
    """A trial's attempts on every host, oldest first."""
    try:
        names = os.listdir(trial.folder)  # noqa: PTH208 (a path for each entry costs more)
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [Attempt(trial.folder / name) for name in sorted(filter(str.isdecimal, names), key=int)]


def is_replaced(attempt: Attempt, attempts: list[Attempt]) -> bool:
    """Whether a later attempt on its site counts instead. One with no record may be of any site."""
    later = (each for each in attempts if each.number > attempt.number)
    return any(each.site == attempt.site or None in (each.site, attempt.site) for each in later)


def last_attempt_here(trial: Trial) -> Attempt | None:
    attempts = reversed(attempts_at(trial))
    return next((each for each in attempts if not each.record or each.record.host.is_here), None)


def finished_attempt(trial: Trial) -> Attempt | None:
    """A trial's finished attempt, or None while the trial is pending on this machine."""
    attempt = last_attempt_here(trial)
    return attempt if attempt and not attempt.failure and not is_retry_requested(trial) else None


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
