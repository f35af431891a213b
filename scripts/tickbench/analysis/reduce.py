"""From evidence to figures and validity, cached per attempt."""

import contextlib
import functools
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from tickbench.base import paths
from tickbench.base.digests import digest_of, source_digest
from tickbench.base.errors import UserError
from tickbench.kinds import KINDS
from tickbench.kinds.checks import check_pinning, check_threads
from tickbench.kinds.kind import Assessment
from tickbench.planning.models import Checks
from tickbench.planning.plan import Plan, Trial
from tickbench.servers.dialect import DIALECTS_FILE
from tickbench.trials.attempts import Attempt, attempts_at
from tickbench.trials.evidence import Evidence

_CACHE = "reduced.json"


@dataclass(frozen=True)
class Outcome:
    trial: Trial
    attempt: Attempt
    status: Literal["ok", "invalid", "failed"]
    reason: str
    assessment: Assessment
    counts: bool
    """False when a later attempt has taken its place."""

    @property
    def host(self) -> str:
        return self.attempt.record.host.id if self.attempt.record else ""

    def evidence(self) -> Evidence:
        return _evidence(self.trial, self.attempt)


class _Cached(BaseModel):
    key: str
    assessment: Assessment


@functools.cache
def analysis_digest() -> str:
    """Changes with any code or data that figures and charts are derived with."""
    return digest_of([source_digest(paths.PACKAGE), source_digest(DIALECTS_FILE)])


def reduce_plan(plan: Plan) -> list[Outcome]:
    """Of every attempt, in the plan's order."""
    outcomes = []
    for trial in plan.trials.values():
        attempts = attempts_at(trial)
        outcomes += [reduce_attempt(trial, a, plan.checks, a is attempts[-1]) for a in attempts]
    return outcomes


def reduce_attempt(trial: Trial, attempt: Attempt, checks: Checks, counts: bool = True) -> Outcome:
    if attempt.failure is not None:
        return Outcome(trial, attempt, "failed", attempt.failure, Assessment(), counts)
    assessment = _assess(trial, attempt, checks)
    status: Literal["invalid", "ok"] = "invalid" if assessment.problems else "ok"
    return Outcome(trial, attempt, status, "; ".join(assessment.problems), assessment, counts)


def _assess(trial: Trial, attempt: Attempt, checks: Checks) -> Assessment:
    judged_by = [checks.model_dump(), trial.params, trial.server.model_dump()]
    key = digest_of([analysis_digest(), *judged_by])
    with contextlib.suppress(OSError, ValueError):
        cached = _Cached.model_validate_json((attempt.folder / _CACHE).read_bytes())
        if cached.key == key:
            return cached.assessment
    kind = KINDS[trial.experiment.kind]
    params = kind.params.model_validate(trial.params)
    try:
        evidence = _evidence(trial, attempt)
        assessment = kind.assess(params, evidence, checks)
        if record := attempt.record:
            cores = len(record.pinning.server) if record.pinning else record.host.cores
            check_threads(evidence, cores, assessment)
            if record.pinning:
                check_pinning(record.pinning, assessment)
    except (OSError, ValueError, KeyError, UserError) as error:
        return Assessment(problems=[f"its evidence cannot be read: {error!r:.200}"])
    stored = _Cached(key=key, assessment=assessment)
    paths.write_atomically(attempt.folder / _CACHE, stored.model_dump_json())
    return assessment


def _evidence(trial: Trial, attempt: Attempt) -> Evidence:
    spans = attempt.record.spans if attempt.record else {}
    return Evidence(attempt.folder, spans, trial.server)
