"""The tables of a plan, and which rule of the workflow makes each."""

from typing import Literal, get_args

from tickbench.kinds.presentation import Sheet
from tickbench.kinds.registry import KINDS, kind_of
from tickbench.planning.plan import Plan
from tickbench.trials.trial import Experiment

Stage = Literal["figures", "worlds", "profiles"]
_STAGES: dict[str, Stage] = {"parity": "worlds", "profiles": "profiles", "slow_ticks": "profiles"}


def stage_of(table: str) -> Stage:
    return _STAGES.get(table, "figures")


def table_names(plan: Plan) -> dict[Stage, list[str]]:
    """The tables that are known before any trial has run."""
    names = ["trials", "attempts", "verdicts", *sheets_of(plan)]
    names += ["profiles", "slow_ticks"] if any(map(has_profiles, plan.experiments)) else []
    return {stage: [name for name in names if stage_of(name) == stage] for stage in get_args(Stage)}


def has_profiles(experiment: Experiment) -> bool:
    kind = kind_of(experiment)
    return any(
        kind.measurement.is_profiled(kind.params.model_validate(p))
        for p in experiment.configs.values()
    )


def sheets_of(plan: Plan) -> dict[str, Sheet]:
    always = (
        sheet
        for kind in KINDS.values()
        for sheet in kind.presentation.sheets
        if sheet.is_always_written
    )
    own = (
        sheet
        for experiment in plan.experiments
        for sheet in kind_of(experiment).presentation.sheets
    )
    return {sheet.name: sheet for sheet in (*always, *own)}
