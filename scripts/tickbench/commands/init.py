"""`tickbench init`: a folder to work in."""

import contextlib
import shutil
from pathlib import Path
from typing import Annotated

import typer

from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.base.words import printable
from tickbench.servers.jvm_flags import TO_FILL_IN

_DATA_FILES = ("dialects.yaml", "profile-rules.yaml", "server-types.yaml")


def init(
    folder: Path,
    server: Annotated[
        Path | None, typer.Option("--from", help="A server's folder to write the config for.")
    ] = None,
    java_line: Annotated[
        str | None, typer.Option(help="The command that starts it, in place of its start script.")
    ] = None,
    profile: Annotated[
        Path | None, typer.Option(help="A spark profile of it, which shows the busy places.")
    ] = None,
    bots: Annotated[bool, typer.Option(help="Whether bots can join it.")] = True,
) -> None:
    """Make a folder to work in, with a config for your server, or the default one to edit."""
    target = folder / paths.OWN_CONFIG
    if not server and (java_line or profile or not bots):
        raise UserError("Those options describe a server, so name its folder with --from.")
    if target.exists() and not (java_line and _is_waiting_for_a_line(target)):
        raise UserError(f"{target} exists already, and was left as it is.")
    if server:
        _write_config_for(server.expanduser().resolve(), target, java_line, profile, bots)
    target.parent.mkdir(parents=True, exist_ok=True)
    source = paths.WORKFLOW / "config"
    for file in [source / "schema.json", *sorted(source.rglob("*.yaml"))]:
        copy = target.parent / file.relative_to(source)
        if file.name not in _DATA_FILES and not copy.exists():
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(file, copy)
    first = "tickbench doctor mine, and then " if server else ""
    print(printable(f"Wrote {target}. In {folder}, start with: {first}tickbench run"))


def _is_waiting_for_a_line(config: Path) -> bool:
    """If so, it is set aside, since the user may have edited the rest."""
    if f'jvm: "{TO_FILL_IN}'.encode() not in config.read_bytes():
        return False
    shutil.copyfile(config, config.with_suffix(".yaml.before"))
    return True


def _write_config_for(
    server: Path, target: Path, java_line: str | None, profile: Path | None, wants_bots: bool
) -> None:
    from tickbench.commands.first_config import FirstConfig  # slow to load
    from tickbench.commands.survey import Survey
    from tickbench.planning.planner import make_plan
    from tickbench.planning.sources import Sources

    if target.resolve().is_relative_to(server):
        raise UserError(f"Choose a folder outside {server}, which every trial copies.")
    survey = Survey(server, java_line, profile)
    config = FirstConfig(survey, wants_bots)
    paths.write_atomically(target, config.text())
    lines = ["Found", *(f"  {each}" for each in config.found())]
    lines += ["Guessed", *(f"  {each}" for each in config.guessed())]
    lines += ["Could not read", f"  {unread}."] if (unread := survey.start.unread) else []
    lines += ["Proposed", *(f"  {name}: {what}" for name, what in config.proposed().items())]
    try:
        with contextlib.chdir(target.parents[1]):
            make_plan(Sources())
    except UserError as error:
        lines += ["Before it can run", f"  {error}"]
    if survey.type.needs_eula:
        lines.append("It needs Minecraft's EULA, which only you can accept: see 'accept_eula'.")
    print(printable("\n".join(lines)))
