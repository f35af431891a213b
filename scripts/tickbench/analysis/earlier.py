"""What earlier configs and methods, and other machines, left in the plan's cells."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pydantic import ValidationError

from tickbench.analysis.reduce import reduce_attempt
from tickbench.base.errors import UserError
from tickbench.planning.identity import identity_of, stored_identity
from tickbench.planning.plan import Plan
from tickbench.servers.identity import as_configured
from tickbench.servers.server import Server
from tickbench.trials.assessment import Assessment
from tickbench.trials.attempts import Attempt, attempts_at, is_replaced
from tickbench.trials.identity import Identity
from tickbench.trials.outcome import Outcome
from tickbench.trials.settings import Checks
from tickbench.trials.trial import Trial, stored_in_cell


@dataclass(frozen=True)
class Older:
    """An attempt with the plan's settings, by another method."""

    outcome: Outcome
    identities: tuple[Identity, Identity]
    """The stored trial's identity, and today's."""

    @property
    def changes(self) -> str:
        then, now = self.identities
        return "; ".join(now.changes_since(then))


def why_pending(trial: Trial) -> str:
    """Why a trial with an earlier result has none on this machine. Empty if it never had one."""
    if hosts := {attempt.record.host: None for attempt in _completed(trial) if attempt.record}:
        return "; ".join(f"measured on another machine: host {host.id} ({host})" for host in hosts)
    others = [
        (attempt.record.started, other)
        for other in stored_in_cell(trial.experiment, trial.server, trial.config)
        if other.repeat == trial.repeat and other.digest != trial.digest
        for attempt in _completed(other)
        if attempt.record
    ]
    earlier = stored_identity(max(others, key=lambda each: each[0])[1]) if others else None
    return "; ".join(identity_of(trial).changes_since(earlier)) if earlier else ""


def by_older_methods(plan: Plan) -> Iterator[Older]:
    for experiment in plan.experiments:
        if experiment.own_kind and not experiment.own_kind.is_at_hand:
            continue
        for config in experiment.labels:
            for name in experiment.servers:
                own = Trial(experiment, plan.servers[name], config, 1)
                yield from _older_in_cell(own, plan.checks)


def _older_in_cell(own: Trial, checks: Checks) -> Iterator[Older]:
    stored = stored_in_cell(own.experiment, own.server, own.config)
    if not (others := [trial for trial in stored if trial.digest != own.digest]):
        return
    # The plan may itself be an older release's, so its trials' records say more than it does.
    planned = (stored_identity(trial) for trial in stored if trial.digest == own.digest)
    now = next(filter(None, planned), None) or identity_of(own)
    for trial in others:
        then = stored_identity(trial)
        if then and then != now and _config_of(then, own) == _config_of(now, own):
            yield from (Older(_reduced(trial, a, checks), (then, now)) for a in _completed(trial))


def _config_of(identity: Identity, trial: Trial) -> object:
    return identity.params, as_configured(identity.server, trial.server)


def _completed(trial: Trial) -> list[Attempt]:
    attempts = attempts_at(trial)
    return [each for each in attempts if not each.failure and not is_replaced(each, attempts)]


def _reduced(trial: Trial, attempt: Attempt, checks: Checks) -> Outcome:
    try:
        # Its type, as it then was, says what the evidence holds.
        then = Server.model_validate((attempt.record and attempt.record.server) or trial.server)
        outcome = reduce_attempt(replace(trial, server=then), attempt, checks)
        return replace(outcome, counts=False)
    except (UserError, ValidationError):
        reason = "today's method cannot judge its evidence"
        return Outcome(trial, attempt, "invalid", reason, Assessment(problems=[reason]), False)
