"""The `tickbench` command."""

import json
import shutil
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from tickbench import paths
from tickbench.commands.check import check
from tickbench.commands.compare_worlds import compare_worlds
from tickbench.commands.doctor import doctor
from tickbench.commands.options import AsJson, ConfigFiles, chosen_sources
from tickbench.commands.profile import profile
from tickbench.commands.read_console import read_console
from tickbench.config.planning import make_plan
from tickbench.errors import UserError, suggest
from tickbench.pipeline import FOLDER_IN_USE, is_run_active
from tickbench.plan import Plan, Trial
from tickbench.trials.attempts import INTERRUPTED, is_retry_requested, request_retry
from tickbench.trials.progress import progress_line
from tickbench.trials.reduce import reduce_plan

_DATA_FILES = ("dialects.yaml", "profile-rules.yaml", "server-types.yaml")

app = typer.Typer(
    help="Settles Minecraft server performance questions by measurement.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
def init(folder: Path) -> None:
    """Make a folder to work in, with the default config to edit."""
    target = folder / paths.OWN_CONFIG
    if target.exists():
        raise UserError(f"{target} exists already, and was left as it is.")
    target.parent.mkdir(parents=True, exist_ok=True)
    source = paths.WORKFLOW / "config"
    for file in [source / "schema.json", *sorted(source.rglob("*.yaml"))]:
        copy = target.parent / file.relative_to(source)
        if file.name not in _DATA_FILES and not copy.exists():
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(file, copy)
    print(f"Wrote {target}. In {folder}, start with: tickbench run")


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    options_metavar="[SNAKEMAKE ARGUMENTS]",
)
def run(context: typer.Context) -> None:
    """Run the workflow in this folder. All arguments go to Snakemake; -n lists pending trials."""
    _snakemake(context.args)


@app.command()
def status(configfile: ConfigFiles = None, as_json: AsJson = False) -> None:
    """Show each trial's state, and the time left."""
    plan = make_plan(chosen_sources(configfile))
    states = dict.fromkeys(plan.trials, ("pending", ""))
    running = is_run_active()
    for outcome in reduce_plan(plan):
        record, trial = outcome.attempt.record, outcome.trial
        if is_retry_requested(trial):
            states[trial.id] = "pending", "to be measured again"
        elif running and record and record.failure == INTERRUPTED and not record.ended:
            states[trial.id] = "running", ""
        else:
            states[trial.id] = outcome.status, outcome.reason
    if as_json:
        rows = [{"trial": key, "status": s, "reason": why} for key, (s, why) in states.items()]
        print(json.dumps(rows, indent=1))
        return
    for trial_id, (state, reason) in states.items():
        print(f"{state:8} {trial_id}  {reason}".rstrip())
    for reason in plan.left_out:
        print(f"Left out: {reason}")
    print(progress_line(plan))


@app.command()
def retry(
    trials: Annotated[
        list[str],
        typer.Argument(help="A trial's name or target, or its start, such as EXPERIMENT/SERVER."),
    ],
    configfile: ConfigFiles = None,
    later: Annotated[
        bool, typer.Option("--later", help="Leave them to the next run, as on a cluster.")
    ] = False,
) -> None:
    """Measure trials again and update the summary. Earlier attempts are kept."""
    plan = make_plan(chosen_sources(configfile))
    if is_run_active():
        raise UserError(FOLDER_IN_USE)
    chosen = {trial.id: trial for name in trials for trial in _select(plan, name)}
    for trial in chosen.values():
        request_retry(trial)
    if later or plan.sources.as_module:
        print(f"Pending until the workflow next runs: {len(chosen):,}")
        return
    # The summary needs every trial, and would start those that the user did not name.
    others_done = all(trial.marker.exists() for trial in _without(plan, chosen))
    targets = [paths.SUMMARY] if others_done else [trial.marker for trial in chosen.values()]
    _snakemake([*(target.as_posix() for target in targets), *plan.sources.arguments()])


app.command()(check)
app.command()(compare_worlds)
app.command()(doctor)
app.command()(profile)
app.command()(read_console)


def _without(plan: Plan, chosen: dict[str, Trial]) -> list[Trial]:
    return [trial for trial in plan.trials.values() if trial.id not in chosen]


def _select(plan: Plan, name: str) -> list[Trial]:
    start = name.replace("\\", "/").removeprefix("./").removeprefix(f"{paths.TRIALS.as_posix()}/")
    start = start.removesuffix("/done").rstrip("/")
    selected = [
        trial
        for trial in plan.trials.values()
        if f"{trial.id}/".startswith(f"{start}/") or start == f"{trial.cell}/r{trial.repeat}"
    ]
    if not selected:
        raise UserError(f"This config has no trial '{start}'. {suggest(start, plan.trials)}")
    return selected


def _snakemake(arguments: list[str]) -> NoReturn:
    """In this process, so that killing `tickbench` kills the workflow."""
    from snakemake.cli import main as snakemake

    sys.argv = ["snakemake", "--snakefile", str(paths.WORKFLOW / "Snakefile"), *arguments]
    sys.exit(snakemake())


def main() -> None:
    try:
        app()
    except (UserError, OSError) as error:
        sys.exit(str(error))
