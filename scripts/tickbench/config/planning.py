"""From a config to a plan. Everything that can be refused offline is refused here."""

import itertools
import math
import re
from collections.abc import Iterable
from typing import Any

from tickbench.config.document import Document, Place
from tickbench.config.fields import Settings, folded
from tickbench.config.models import Config, ExperimentSettings, KernelSettings
from tickbench.config.servers import pin_server, read_servers
from tickbench.config.sources import Sources
from tickbench.digests import digest_of
from tickbench.errors import suggest
from tickbench.experiments import KINDS
from tickbench.plan import Experiment, Plan
from tickbench.servers.server import Server
from tickbench.tools import TOOLS

MAX_TRIALS = 10_000
_MAX_LABEL_LENGTH = 40


def make_plan(sources: Sources) -> Plan:
    document = sources.read()
    config = document.validate(Config, document.data, ())
    defined = read_servers(document)
    _refuse_namesakes(document, ((("servers", name), name) for name in defined))

    entries = [
        (("experiments", index), _read_entry(document, index, entry))
        for index, entry in enumerate(config.experiments)
    ]
    if not entries:
        raise document.error(("experiments",), "there is nothing to run")
    _refuse_namesakes(document, (((*place, "name"), entry.name) for place, entry in entries))
    with_trials = [(at, entry) for at, entry in entries if isinstance(entry, ExperimentSettings)]

    total = 0
    for place, entry in with_trials:
        _check_server_names(document, place, entry, defined)
        configs = math.prod(map(len, entry.matrix.values()))
        total += configs * len(entry.servers) * (entry.repeats or config.repeats)
        if total > MAX_TRIALS:
            raise document.error(place, f"makes {total:,} trials; the limit is {MAX_TRIALS:,}")

    used = dict.fromkeys(name for _, entry in with_trials for name in entry.servers)
    servers = {name: pin_server(document, name, *defined[name]) for name in used}
    return Plan(
        sources=sources,
        checks=config.checks,
        limits=config.limits,
        servers=servers,
        experiments=[
            _expand(document, place, entry, config, servers) for place, entry in with_trials
        ],
        kernels=[entry for _, entry in entries if isinstance(entry, KernelSettings)],
    )


def _read_entry(
    document: Document, index: int, entry: dict[str, Any]
) -> ExperimentSettings | KernelSettings:
    place = ("experiments", index)
    kind = folded(entry.get("kind"))
    if kind == "kernels":
        return document.validate(KernelSettings, entry, place)
    if isinstance(kind, str):
        if kind not in KINDS:
            hint = suggest(kind, [*KINDS, "kernels"])
            raise document.error((*place, "kind"), f"unknown kind '{kind}'. {hint}")
        for key in entry.keys() & KINDS[kind].params.model_fields.keys():
            raise document.error((*place, key), "belongs under 'params:' or 'matrix:'")
    return document.validate(ExperimentSettings, entry, place)


def _refuse_namesakes(document: Document, names: Iterable[tuple[Place, str]]) -> None:
    """Names become folders, and many file systems ignore letter case."""
    seen: dict[str, str] = {}
    for place, name in names:
        if name.casefold() in seen:
            raise document.error(place, f"'{name}' repeats '{seen[name.casefold()]}'")
        seen[name.casefold()] = name


def _check_server_names(
    document: Document, place: Place, entry: ExperimentSettings, defined: Iterable[str]
) -> None:
    listed = [((*place, "servers", index), name) for index, name in enumerate(entry.servers)]
    for where, name in listed:
        if name not in defined:
            raise document.error(where, f"unknown server '{name}'. {suggest(name, defined)}")
    _refuse_namesakes(document, listed)
    if entry.baseline not in (None, *entry.servers):
        hint = suggest(str(entry.baseline), entry.servers)
        message = f"'{entry.baseline}' is not one of this experiment's servers. {hint}"
        raise document.error((*place, "baseline"), message)


def _expand(
    document: Document,
    place: Place,
    entry: ExperimentSettings,
    config: Config,
    servers: dict[str, Server],
) -> Experiment:
    kind = KINDS[entry.kind]
    for key in entry.params.keys() & entry.matrix.keys():
        raise document.error((*place, "matrix", key), "is also set under 'params:'")
    measured = {name: servers[name].measured() for name in entry.servers}
    client = [TOOLS[tool].digest for tool in kind.tools]
    configs: dict[str, dict[str, Any]] = {}
    digests: dict[str, dict[str, str]] = {}
    for point in itertools.product(*map(enumerate, entry.matrix.values())):
        chosen = dict(zip(entry.matrix, point, strict=True))
        values = entry.params | {key: value for key, (_, value) in chosen.items()}
        places: dict[str | int, Place] = {
            key: (*place, "matrix", key, index) for key, (index, _) in chosen.items()
        }
        params = document.validate(kind.params, values, (*place, "params"), places)
        label = _label(params, entry.matrix)
        if label in configs:
            raise document.error((*place, "matrix"), f"gives the config '{label}' twice")
        for index, name in enumerate(entry.servers):
            if refusal := kind.refusal(params, servers[name]):
                message = f"'{name}' cannot do this experiment: {refusal}"
                raise document.error((*place, "servers", index), message)
        # Unset keys stay out, so that a release which adds an optional one repeats no trial.
        configs[label] = params.model_dump(mode="json", exclude_none=True)
        digests[label] = {
            name: digest_of([entry.kind, kind.method_version, client, configs[label], server])
            for name, server in measured.items()
        }
    return Experiment(
        name=entry.name,
        kind=entry.kind,
        servers=entry.servers,
        baseline=entry.baseline or entry.servers[0],
        repeats=entry.repeats or config.repeats,
        axes=list(entry.matrix),
        configs=configs,
        digests=digests,
    )


def _label(params: Settings, axes: Iterable[str]) -> str:
    """Readable where it can be, and always short and safe as a folder name."""
    values = params.model_dump(mode="json")
    parts = []
    for axis in sorted(axes):
        value = values[axis]
        text = f"{value:.12g}" if isinstance(value, float) else str(value)
        parts.append(f"{axis}-{text if re.fullmatch(r'[a-z0-9_.-]+', text) else digest_of(text)}")
    label = "_".join(parts) or "default"
    if len(label) > _MAX_LABEL_LENGTH:
        return f"{label[: _MAX_LABEL_LENGTH - 9]}-{digest_of(label)}"
    return label
