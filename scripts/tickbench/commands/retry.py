"""`tickbench retry`: measure finished trials again."""

from typing import Annotated

import typer

from tickbench.analysis.next_trials import current_plan, pending_trials
from tickbench.base import paths
from tickbench.base.errors import UserError, suggest
from tickbench.commands.options import ConfigFiles, chosen_sources
from tickbench.planning.plan import Plan
from tickbench.system.exclusive import is_run_active
from tickbench.trials.attempts import request_retry
from tickbench.trials.trial import Trial
from tickbench.workflow.engine import run_snakemake
from tickbench.workflow.pipeline import FOLDER_IN_USE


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
    plan = current_plan(chosen_sources(configfile))
    if is_run_active():
        raise UserError(FOLDER_IN_USE)
    chosen = {trial.id: trial for name in trials for trial in _select(plan, name)}
    for trial in chosen.values():
        request_retry(trial)
    if later or plan.sources.as_module:
        print(f"Pending until the workflow next runs: {len(chosen):,}")
        return
    only = None
    if plan.only is not None:
        only = sorted({trial.experiment.name for trial in chosen.values()})
        plan = current_plan(plan.sources.model_copy(update={"only": only}))
    # The summary needs every trial, and would start those that the user did not name.
    others_done = pending_trials(plan.chosen).keys() <= chosen.keys()
    targets = [paths.SUMMARY] if others_done else [trial.marker for trial in chosen.values()]
    run_snakemake([*(target.as_posix() for target in targets), *plan.sources.arguments()], only)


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
