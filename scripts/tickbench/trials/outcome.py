"""An attempt, with what was derived from it."""

from dataclasses import dataclass
from typing import Literal

from tickbench.base import paths
from tickbench.trials.assessment import Assessment
from tickbench.trials.attempts import Attempt
from tickbench.trials.evidence import Evidence
from tickbench.trials.trial import Trial


@dataclass(frozen=True)
class Outcome:
    trial: Trial
    attempt: Attempt
    status: Literal["ok", "invalid", "failed"]
    reason: str
    assessment: Assessment
    counts: bool
    """Whether this attempt counts, or a later one has taken its place."""

    @property
    def host(self) -> str:
        return self.attempt.record.host.id if self.attempt.record else ""

    @property
    def address(self) -> str:
        """The path of its evidence within the results folder, wherever that now is."""
        return f"{paths.TRIALS.name}/{self.trial.id}/{self.attempt.number}"

    def evidence(self) -> Evidence:
        return evidence_of(self.trial, self.attempt)


def evidence_of(trial: Trial, attempt: Attempt) -> Evidence:
    record = attempt.record
    assert record
    return Evidence(attempt.folder, record.spans, trial.server, is_sealed=record.format > 1)
