"""The tables of a plan, and which rule of the workflow makes each."""

from collections.abc import Callable
from typing import Any, Literal, get_args

from tickbench.kinds.presentation import Sheet
from tickbench.kinds.registry import KINDS, kind_of
from tickbench.planning.plan import Plan
from tickbench.trials.trial import Experiment

Stage = Literal["figures", "worlds", "profiles", "heaps"]
_OF_HEAPS = ("holders", "waste", "leaks")
_STAGES: dict[str, Stage] = {"parity": "worlds", "profiles": "profiles", "slow_ticks": "profiles"}
_STAGES |= dict.fromkeys(_OF_HEAPS, "heaps")


def stage_of(table: str) -> Stage:
    return _STAGES.get(table, "figures")


def table_names(plan: Plan) -> dict[Stage, list[str]]:
    """The tables that are known before any trial has run."""
    names = ["trials", "attempts", "verdicts", *sheets_of(plan)]
    names += ["profiles", "slow_ticks"] if any(map(has_profiles, plan.experiments)) else []
    names += _OF_HEAPS if any(map(_has_census, plan.experiments)) else []
    return {stage: [name for name in names if stage_of(name) == stage] for stage in get_args(Stage)}


def has_profiles(experiment: Experiment) -> bool:
    return _holds_for_any_config(kind_of(experiment).measurement.is_profiled, experiment)


def _has_census(experiment: Experiment) -> bool:
    return _holds_for_any_config(kind_of(experiment).measurement.takes_census, experiment)


def _holds_for_any_config(test: Callable[[Any], bool], experiment: Experiment) -> bool:
    return any(
        map(test, map(kind_of(experiment).params.model_validate, experiment.configs.values()))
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
