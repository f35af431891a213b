"""What differs between the servers of an experiment, and from the user's own folder."""

import contextlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from tickbench.base.settings_files import flattened
from tickbench.kinds.proof import Proof
from tickbench.kinds.section import Block, Section, Table
from tickbench.kinds.study import Study
from tickbench.planning.plan import Plan
from tickbench.servers.server import Origin, Server
from tickbench.trials.assessment import Assessment
from tickbench.trials.evidence import EvidenceError
from tickbench.trials.outcome import Outcome

_MOST_ROWS = 40
_OF_EACH_TRIAL = ("server-port", "view-distance", "simulation-distance")
_Facts = dict[str, str]


def difference_blocks(study: Study) -> list[Block]:
    """A table of what differs between the servers, from the first config that all have run."""
    measured = {outcome.trial.server.name for outcome in study.valid}
    names = [name for name in study.given_servers if name in measured]
    firsts = {(each.trial.config, each.trial.server.name): each for each in reversed(study.valid)}
    whole = (c for c in study.experiment.configs if all((c, name) in firsts for name in names))
    if len(names) < 2 or not (config := next(whole, None)):
        return []
    with contextlib.suppress(EvidenceError):
        rows = list(_rows([firsts[config, name] for name in names]))
        if not rows:
            return ["Nothing is known to differ between these servers."]
        more = f", of which {_MOST_ROWS} are shown" if len(rows) > _MOST_ROWS else ""
        return [
            f"What differs between these servers, as they ran ({len(rows)} in all{more}):",
            Table(["what", *names], rows[:_MOST_ROWS]),
        ]
    return []


def overrides_section(plan: Plan) -> Section:
    servers: dict[tuple[str, ...], list[str]] = {}
    for name, server in plan.servers.items():
        for each in [] if server.variant else server.overrides:
            row = (each.file, each.key, each.was or "empty", each.now or "empty", each.why)
            servers.setdefault(row, []).append(name)
    rows = [[", ".join(names), *row] for row, names in servers.items()]
    table = Table(["server", "file", "key", "yours", "in trials", "why"], rows)
    note = "Your own folder is unchanged. Each trial ran on a copy, with these changes."
    return Section("Your settings that were overridden", blocks=[note, table] if rows else [])


def _rows(outcomes: list[Outcome]) -> Iterator[list[str]]:
    servers = [outcome.trial.server for outcome in outcomes]
    proofs = [
        Proof(each.evidence(), record.cores, Assessment()).run()
        for each in outcomes
        if (record := each.attempt.record)
    ]
    shared_flags = set.intersection(*(set(server.settings.jvm) for server in servers))
    facts = [
        _as_configured(server, shared_flags) | proof.in_effect
        for server, proof in zip(servers, proofs, strict=True)
    ]
    in_files = [_in_files(proof.settings) for proof in proofs]
    # A key that only some have comes with their type.
    for own, its_files in zip(facts, in_files, strict=True):
        own |= {key: it for key, it in its_files.items() if all(key in each for each in in_files)}
    for key in dict.fromkeys(key for own in facts for key in own):
        if len(set(values := [own.get(key) or "none" for own in facts])) > 1:
            yield [key, *values]


def _as_configured(server: Server, shared_flags: set[str]) -> _Facts:
    settings = server.settings
    files = {"jar": server.jar, "world's files": settings.world, "folder's files": settings.folder}
    return {
        "type": settings.type,
        "Minecraft": server.minecraft,
        **{key: _content(server, origin) for key, origin in files.items()},
        "source": (settings.source and (settings.source.revision or "a folder")[:12]) or "",
        "patches": ", ".join(Path(each).name for each in settings.patches or []),
        "modpack": server.pack.title if server.pack else "",
        "its own JDK": server.jdk.title if server.jdk else "",
        "JVM flags": " ".join(flag for flag in settings.jvm if flag not in shared_flags),
        "heap": settings.heap if server.has_heap else "",
        "tick times from": "the JMX bean"
        if server.reads_tick_bean
        else "a trace" * server.is_traced,
        "runtime": server.container.image if server.container else settings.runtime,
        **{f"server.properties: {key}": value for key, value in settings.properties.items()},
        **{
            f"{file}: {key}": str(value).lower() if isinstance(value, bool) else str(value)
            for file, keys in settings.files.items()
            for key, value in flattened(keys).items()
        },
    }


def _content(server: Server, origin: Origin | None) -> str:
    if isinstance(origin, Path):
        return f"content {server.identity(origin)!s:.8}"
    return found.version if origin and (found := server.artifacts.get(origin.key)) else ""


def _in_files(settings: Mapping[str, _Facts]) -> _Facts:
    return {
        f"{file}: {key}": value or "empty"
        for file, keys in settings.items()
        for key, value in keys.items()
        if not key.endswith((*_OF_EACH_TRIAL, "java.address"))
    }
