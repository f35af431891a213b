"""What `bisect` and `history` share: one experiment, on a server that is built from git."""

import json
from typing import Annotated, Any, NoReturn

import typer

from tickbench.base import paths
from tickbench.base.errors import UserError, suggest
from tickbench.commands.own_load import load_for
from tickbench.planning.planner import make_plan
from tickbench.planning.servers import read_servers
from tickbench.planning.sources import Sources
from tickbench.servers.builds.sources import commit_named
from tickbench.workflow.engine import run_snakemake

ServerName = Annotated[
    str | None, typer.Option("--server", help="By default, the config's last one that is from git.")
]
Minutes = Annotated[
    float | None, typer.Option(min=0.001, max=100_000, help="How long its trials may take.")
]


def run_over_commits(
    kind: str,
    revisions: dict[str, str],
    sources: Sources,
    name: str | None,
    minutes: float | None,
    **params: object,
) -> NoReturn:
    """Runs `bisect` or `history` under its first commit's name, so that a second call resumes."""
    overrides = {key: it for key, it in sources.overrides.items() if key != "experiments"}
    sources = Sources(files=sources.files, overrides=overrides)
    experiments, document = make_plan(sources).experiments, sources.read()
    repositories = {
        key: source.git
        for key, server in read_servers(document).items()
        if (source := server.settings.source) and source.git
    }
    if not repositories:
        raise UserError(
            "No server of this config is built from git. Give one "
            "'source: {git: PATH, revision: HEAD}', and name the config with --configfile."
        )
    if (name := name or [*repositories][-1]) not in repositories:
        raise UserError(f"No server '{name}' is built from git. {suggest(name, repositories)}")
    commits = {key: commit_named(repositories[name], typed) for key, typed in revisions.items()}
    entry: dict[str, Any] = {"params": {}} | load_for(name, experiments, document)
    entry |= {"name": f"{kind}-{next(iter(commits.values())):.7}", "kind": kind, "servers": [name]}
    entry["params"] = entry["params"] | commits | params
    sources.overrides["experiments"] = [entry | ({"minutes": minutes} if minutes else {})]
    sources.overrides = json.loads(json.dumps(sources.overrides))  # as plain strings
    run_snakemake([paths.SUMMARY.as_posix(), *sources.arguments()])
