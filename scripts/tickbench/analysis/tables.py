"""The CSV tables. Their columns are public: add to them, but rename and remove nothing."""

from typing import Any

import polars as pl

from tickbench.analysis.reduce import Outcome, reduce_plan
from tickbench.analysis.verdicts import Comparison, compare
from tickbench.base import paths
from tickbench.base.words import timestamp
from tickbench.kinds import KINDS
from tickbench.kinds.capacity.section import CAPACITY_COLUMNS, capacity_rows
from tickbench.planning.plan import Plan

_ATTEMPT_COLUMNS: dict[str, Any] = {
    **dict.fromkeys(("experiment", "kind", "server", "server_type", "config"), pl.String),
    "repeat": pl.Int64,
    **dict.fromkeys(("status", "reason", "warnings", "trial"), pl.String),
    "attempt": pl.Int64,
    **dict.fromkeys(("host", "run", "started", "evidence", "caveat", "tick_source"), pl.String),
}
_VERDICT_COLUMNS: dict[str, Any] = {
    **dict.fromkeys(("experiment", "kind", "config", "metric", "server", "baseline"), pl.String),
    **dict.fromkeys(("ratio", "ci_low", "ci_high"), pl.Float64),
    "verdict": pl.String,
    **dict.fromkeys(("trials", "baseline_trials", "left_out"), pl.Int64),
    "same_rounds": pl.Boolean,
    "noise_floor": pl.Boolean,
    "repeats_needed": pl.Int64,
    **dict.fromkeys(("checked_by", "objection", "host", "caveat"), pl.String),
}


def write_tables(plan: Plan) -> None:
    outcomes = reduce_plan(plan)
    figures = {name: pl.Float64 for e in plan.experiments for name in KINDS[e.kind].figures}
    # Users' own scenarios add figures that no kind can list.
    figures |= {name: pl.Float64 for each in outcomes for name in each.assessment.figures}
    columns = _ATTEMPT_COLUMNS | figures | {"counts": pl.Boolean}
    attempts = pl.DataFrame(list(map(_attempt_row, outcomes)), schema=columns)
    write_csv(attempts, "attempts.csv")
    write_csv(attempts.filter("counts").drop("counts"), "trials.csv")
    verdicts = [
        _verdict_row(plan, comparison)
        for experiment in plan.experiments
        for comparison in compare(plan, experiment, outcomes)
    ]
    write_csv(pl.DataFrame(verdicts, schema=_VERDICT_COLUMNS), "verdicts.csv")
    write_csv(pl.DataFrame(capacity_rows(plan), schema=CAPACITY_COLUMNS), "capacity.csv")


def write_csv(table: pl.DataFrame, name: str) -> None:
    """A spreadsheet would run text that starts like a formula, so that gets an apostrophe."""
    inert = table.with_columns(pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1"))
    paths.write_atomically(paths.TABLES / name, inert.write_csv())


def _attempt_row(outcome: Outcome) -> dict[str, object]:
    trial, record = outcome.trial, outcome.attempt.record
    return {
        "experiment": trial.experiment.name,
        "kind": trial.experiment.kind,
        "server": trial.server.name,
        "server_type": trial.server.settings.type,
        "config": trial.config,
        "repeat": trial.repeat,
        "status": outcome.status,
        "reason": outcome.reason or None,
        "warnings": "; ".join(outcome.assessment.warnings) or None,
        "trial": trial.id,
        "attempt": outcome.attempt.number,
        "host": outcome.host or None,
        "run": record and record.run,
        "started": record and timestamp(record.started),
        "evidence": outcome.attempt.folder.as_posix(),
        "caveat": trial.server.type.caveat or None,
        "tick_source": outcome.assessment.tick_source,
        "counts": outcome.counts,
        **outcome.assessment.figures,
    }


def _verdict_row(plan: Plan, comparison: Comparison) -> dict[str, object]:
    cell = comparison.cell
    low, high = comparison.ratio.interval or (None, None)
    return {
        "experiment": cell.experiment.name,
        "kind": cell.experiment.kind,
        "config": cell.config,
        "metric": comparison.metric.column,
        "server": cell.server,
        "baseline": comparison.baseline.server,
        "ratio": comparison.ratio.value,
        "ci_low": low,
        "ci_high": high,
        "verdict": comparison.verdict,
        "trials": len(cell.values(comparison.metric.column)),
        "baseline_trials": len(comparison.baseline.values(comparison.metric.column)),
        "left_out": comparison.left_out,
        "same_rounds": comparison.seconds_apart is None,
        "noise_floor": comparison.is_noise_floor,
        "repeats_needed": comparison.repeats_needed,
        "checked_by": "; ".join(f"{name}: {v}" for name, v in comparison.checks.items()) or None,
        "objection": comparison.objection,
        "host": cell.host or None,
        "caveat": plan.servers[cell.server].type.caveat or None,
    }
