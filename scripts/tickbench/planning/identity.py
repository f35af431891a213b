"""A trial's identity, and the digest that names it in a results folder."""

import functools
from collections import defaultdict
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from tickbench.base.digests import digest_of
from tickbench.kinds.kind import Kind
from tickbench.kinds.registry import kind_of
from tickbench.planning.format1 import method_of_record
from tickbench.servers.identity import method_of, settings_of
from tickbench.servers.server import Server
from tickbench.servers.tools import TOOLS
from tickbench.trials.attempts import Record, attempts_at
from tickbench.trials.identity import Identity
from tickbench.trials.trial import Experiment, Trial, stored_in_cell


def identity_of(trial: Trial) -> Identity:
    """What a trial would measure, if it ran now."""
    experiment = trial.experiment
    return _identity(experiment, trial.params, trial.server, experiment.world_trial)


def stored_identity(trial: Trial) -> Identity | None:
    """What a trial did measure, by its last readable record."""
    records = (attempt.record for attempt in reversed(attempts_at(trial)))
    if not (record := next(filter(None, records), None)):
        return None
    if not record.identity:
        return _of_format_1(trial.experiment, record)
    # A parameter that came later stands, at its default, for what was done before.
    defaults = _defaults(kind_of(trial.experiment))
    if defaults.keys() <= record.identity.params.keys():
        return record.identity
    return Identity(**dict(record.identity) | {"params": defaults | record.identity.params})


def digest_for(experiment: Experiment, server: Server, config: str) -> str:
    """A trial's digest.
    Stored trials that measured the same keep theirs, from whichever release."""
    identity = identity_of(Trial(experiment, server, config, 1))
    by_digest: dict[str, list[Trial]] = defaultdict(list)
    for trial in stored_in_cell(experiment, server, config):
        by_digest[trial.digest].append(trial)
    stored = {
        digest: found
        for digest, trials in by_digest.items()
        if (found := next(filter(None, map(stored_identity, trials)), None))
    }
    if equal := [digest for digest, found in stored.items() if found == identity]:
        return min(equal)
    # Without defaults, a new optional key changes no name. A changed default must.
    defaults = _defaults(kind_of(experiment))
    chosen = {k: v for k, v in identity.params.items() if k not in defaults or v != defaults[k]}
    digest = digest_of([chosen, identity.server, identity.method])
    return digest_of(identity.model_dump()) if digest in stored else digest


def _identity(
    experiment: Experiment, values: dict[str, Any], server: Server, world_trial: str | None
) -> Identity:
    kind = kind_of(experiment)
    params = kind.params.model_validate(values)
    measured = params.model_dump(mode="json", exclude=kind.judged_params)
    measured |= {
        key: None for key, it in kind.measurement.implied(params).items() if measured[key] == it
    }
    tools = [TOOLS[name] for name in kind.measurement.tools(params)]
    world = {"world_from": world_trial.rpartition("-")[2]} if world_trial else {}
    return Identity(
        params=measured,
        server=settings_of(server, has_bots=bool(tools)) | world,
        method={
            "kind": experiment.kind,
            "method version": kind.measurement.method_version,
            **{name: digest for tool in tools for name, digest in tool.identity.items()},
            **method_of(
                server, has_bots=bool(tools), profiled=kind.measurement.is_profiled(params)
            ),
        },
    )


def _defaults(kind: Kind) -> dict[str, Any]:
    return _defaults_of(kind.params, frozenset(kind.judged_params))


@functools.cache
def _defaults_of(params: type[BaseModel], but_for: frozenset[str]) -> dict[str, Any]:
    return {
        name: to_jsonable_python(field.get_default(call_default_factory=True))
        for name, field in params.model_fields.items()
        if not field.is_required() and name not in but_for
    }


def _of_format_1(experiment: Experiment, record: Record) -> Identity | None:
    # The record names the world's folder: TRIAL/ATTEMPT/world.
    world_trial = record.shared_world and record.shared_world.split("/")[-3]
    try:
        server = Server.model_validate(record.server)
        today = _identity(experiment, record.params, server, world_trial or experiment.world_trial)
    except ValidationError:
        return None  # of another kind, under the same name
    return Identity(**dict(today) | {"method": method_of_record(record, today.method)})
