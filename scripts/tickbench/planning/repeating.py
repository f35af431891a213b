"""A config that asks for a stored plan again."""

from pathlib import Path
from typing import Any

from tickbench.kinds.registry import kind_of
from tickbench.planning.plan import Plan
from tickbench.planning.servers import read_types
from tickbench.planning.sources import Sources
from tickbench.servers.server import Server
from tickbench.trials.trial import Experiment


def config_of(plan: Plan) -> dict[str, Any]:
    """A config that repeats the plan. It never accepts the EULA: each person does that."""
    twins = {experiment.twin for experiment in plan.experiments}
    servers = {n: s for n, s in plan.servers.items() if not s.variant and n not in twins}
    shipped = read_types(Sources(as_module=True).read())
    types = {s.settings.type: s.type for s in servers.values() if s.settings.type not in shipped}
    config = {
        "server_types": {name: _changed(each) for name, each in types.items()},
        "servers": {name: _server(each) for name, each in servers.items()},
        "experiments": [
            *(_experiment(plan, each) for each in plan.experiments),
            *(_changed(each) for each in plan.kernels),
        ],
        **{key: _changed(getattr(plan, key)) for key in ("checks", "limits", "profiling")},
    }
    return {key: value for key, value in config.items() if value}


def own_files(plan: Plan) -> dict[str, str]:
    """The user's files and folders that it names, by path, with what identifies each."""
    files: dict[str, str] = {}
    for server in plan.servers.values():
        source, java = server.settings.source, server.settings.java
        files |= {path: f"content {digest}" for path, digest in server.contents.items()}
        if source and source.git and "://" not in source.git and "@" not in source.git:
            files[source.git] = "a git repository"
        if isinstance(java, Path) and server.jdk:
            files[str(java)] = server.jdk.title
    return files


def _changed(settings: Any) -> dict[str, Any]:
    return dict(settings.model_dump(mode="json", by_alias=True, exclude_defaults=True))


def _server(server: Server) -> dict[str, Any]:
    return {key: value for key, value in _changed(server.settings).items() if key != "extends"}


def _experiment(plan: Plan, experiment: Experiment) -> dict[str, Any]:
    kind, configs = kind_of(experiment), list(experiment.configs.values())
    params = kind.params.model_validate(configs[0])
    searched = [*kind.search.settings_to_try(params)[0], *experiment.axes]
    fixed = {key: value for key, value in configs[0].items() if key not in searched}
    matrix: dict[str, list[object]] = {axis: [] for axis in experiment.axes}
    for config in configs:
        for axis, values in matrix.items():
            values += [] if config.get(axis) in values else [config.get(axis)]
        # Such a value follows from one in the matrix.
        fixed = {key: value for key, value in fixed.items() if config.get(key) == value}
    servers = plan.study_of(experiment).given_servers
    entry = {
        "name": experiment.name,
        "kind": experiment.kind,
        "servers": [name for name in servers if name != experiment.twin],
        "baseline": experiment.baseline,
        "repeats": "auto" if experiment.minutes else experiment.repeats,
        "minutes": experiment.minutes,
        "metric": experiment.metric and experiment.metric.column,
        "params": fixed,
        "matrix": matrix,
        "world_from": experiment.world_trial and experiment.world_trial.partition("/")[0],
        "checked_by": experiment.checked_by,
        "noise_floor": bool(experiment.twin),
    }
    long_run = (
        {"long_run_seconds": experiment.long_run_seconds} if kind.measurement.long_run else {}
    )
    return {key: value for key, value in entry.items() if value} | long_run
