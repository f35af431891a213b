"""From evidence to figures and validity, cached per attempt."""

import functools
import hashlib
import math
from pathlib import Path
from typing import Literal

from pydantic import BaseModel
from pydantic_core import to_json

from tickbench.base import paths
from tickbench.base.digests import digest_of, source_digest, stamps_of
from tickbench.base.errors import UserError
from tickbench.kinds.checks import check_pinning
from tickbench.kinds.proof import Proof
from tickbench.kinds.registry import fault_in, kind_of, own_module, params_of
from tickbench.servers.dialect import DIALECTS_FILE
from tickbench.trials.assessment import Assessment
from tickbench.trials.attempts import FIGURES_CACHE, Attempt, Record, attempts_at, is_replaced
from tickbench.trials.evidence import EvidenceError
from tickbench.trials.outcome import Outcome, evidence_of
from tickbench.trials.seal import breaches
from tickbench.trials.settings import Checks
from tickbench.trials.trial import Experiment, Trial
from tickbench.trials.unsealed import gaps

_DAMAGE_NAMED = 5


class _Cached(BaseModel):
    key: str
    assessment: Assessment


def analysis_digest(experiment: Experiment | None = None) -> str:
    """Changes with any code or data that figures and charts are derived with."""
    own = experiment and experiment.own_kind
    if not experiment or not own or not own.is_at_hand:
        return _digest_with()
    file = Path(str(own_module(experiment.kind.partition(":")[0], own.folder).__file__))
    return _digest_with(*sorted(file.parent.glob("*.py")))


@functools.cache
def _digest_with(*files: Path) -> str:
    return digest_of([source_digest(each) for each in (paths.PACKAGE, DIALECTS_FILE, *files)])


def basis_of(trial: Trial, checks: Checks) -> bytes:
    """All that a trial's outcome rests on, beside its evidence."""
    return to_json([analysis_digest(trial.experiment), checks, trial.params, trial.server])


def key_of(evidence: Path, basis: bytes) -> str:
    stamps = repr(stamps_of(evidence, {FIGURES_CACHE})).encode()
    return hashlib.sha256(basis + stamps).hexdigest()[:16]


def reduce_trial(trial: Trial, checks: Checks) -> list[Outcome]:
    """The outcome of every attempt, oldest first."""
    attempts = attempts_at(trial)
    return [reduce_attempt(trial, a, checks, not is_replaced(a, attempts)) for a in attempts]


def reduce_attempt(trial: Trial, attempt: Attempt, checks: Checks, counts: bool = True) -> Outcome:
    if attempt.has_lost_its_record:
        assessment = Assessment(problems=[str(attempt.failure)])
    elif attempt.failure is not None or not attempt.record:
        return Outcome(trial, attempt, "failed", str(attempt.failure), Assessment(), counts)
    elif unbuilt := attempt.record.unbuilt:
        partner = f"its partner {next(iter(unbuilt))} does not build"
        assessment = Assessment(problems=[unbuilt.get(trial.server.name, partner)])
    elif disturbance := attempt.record.disturbance:
        assessment = Assessment(problems=[f"it was disturbed: {disturbance}"])
    else:
        assessment = _cached_or_assessed(trial, attempt, attempt.record, checks)
    status: Literal["invalid", "ok"] = "invalid" if assessment.problems else "ok"
    return Outcome(trial, attempt, status, "; ".join(assessment.problems), assessment, counts)


def _cached_or_assessed(
    trial: Trial, attempt: Attempt, record: Record, checks: Checks
) -> Assessment:
    experiment, file = trial.experiment, attempt.folder / FIGURES_CACHE
    key = key_of(attempt.folder, basis_of(trial, checks))
    try:
        cached = _Cached.model_validate_json(file.read_bytes())
    except (OSError, ValueError):
        cached = None
    if cached and cached.key == key:
        return cached.assessment
    if damage := list(breaches(attempt.folder, record.seal)):
        return _damaged(damage)
    if experiment.own_kind and not experiment.own_kind.is_at_hand:
        absent = "its kind is not installed here, and has left no figures for it"
        return cached.assessment if cached else Assessment(problems=[absent])
    try:
        assessment = _assess(trial, attempt, record, checks)
    except EvidenceError as error:
        return _damaged([str(error)])
    except UserError as error:
        return Assessment(problems=[f"its evidence cannot be read: {error!s:.200}"])
    except PermissionError:
        raise
    except Exception as error:  # a bad trial is a problem in its assessment, never an exception
        raise fault_in(experiment, f"reading {attempt.folder.as_posix()}", error) from error
    experiment.store.remember(file, _Cached(key=key, assessment=assessment).model_dump_json())
    return assessment


def _assess(trial: Trial, attempt: Attempt, record: Record, checks: Checks) -> Assessment:
    evidence = evidence_of(trial, attempt)
    if not evidence.is_sealed and (damage := list(gaps(evidence))):
        return _damaged(damage)
    assessment = kind_of(trial.experiment).assess(params_of(trial), evidence, checks)
    assessment.figures = {name: float(value) for name, value in assessment.figures.items()}
    for name in [name for name, value in assessment.figures.items() if not math.isfinite(value)]:
        assessment.problems.append(f"its figure {name} is {assessment.figures.pop(name)}")
    Proof(evidence, record.cores, assessment).run()
    if record.pinning:
        check_pinning(record.pinning, assessment)
    return assessment


def _damaged(faults: list[str]) -> Assessment:
    more = f" (and {len(faults) - _DAMAGE_NAMED:,} more)" if len(faults) > _DAMAGE_NAMED else ""
    named = "; ".join(faults[:_DAMAGE_NAMED])
    return Assessment(problems=[f"its evidence is damaged: {named}{more}"])
