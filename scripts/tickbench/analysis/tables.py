"""The tables. Their columns are public: add to them, but rename and remove nothing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import polars as pl

from tickbench.analysis.benchmark_tables import benchmark_tables
from tickbench.analysis.heaps import HEAP_COLUMNS, heap_rows
from tickbench.analysis.profiles import (
    PROFILE_COLUMNS,
    SLOW_TICK_COLUMNS,
    profile_rows,
    slow_tick_rows,
)
from tickbench.analysis.results import Results
from tickbench.analysis.verdicts import compare, verdict_row
from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.base.words import timestamp
from tickbench.kinds.presentation import Sheet
from tickbench.kinds.registry import fault_in, kind_of
from tickbench.kinds.study import Study
from tickbench.planning.plan import Plan
from tickbench.planning.sheets import Stage, sheets_of, table_names
from tickbench.trials.outcome import Outcome

_ATTEMPT_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("experiment", "kind", "server", "server_type", "config"), str),
    "repeat": int,
    **dict.fromkeys(("status", "reason", "warnings", "trial"), str),
    "attempt": int,
    **dict.fromkeys(("host", "run", "started", "evidence", "caveat", "tick_source"), str),
}
_VERDICT_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("experiment", "kind", "config", "metric", "server", "baseline"), str),
    **dict.fromkeys(("ratio", "ci_low", "ci_high"), float),
    "verdict": str,
    **dict.fromkeys(("trials", "baseline_trials", "left_out"), int),
    "same_rounds": bool,
    "noise_floor": bool,
    "repeats_needed": int,
    **dict.fromkeys(("checked_by", "objection", "host", "caveat"), str),
    "minutes_needed": float,
}


def tables_of(results: Results, stage: Stage) -> dict[str, pl.DataFrame]:
    """The tables that one rule makes, by name."""
    names, studies = table_names(results.plan)[stage], defaultdict(list)
    for study in results.studies.values():
        for sheet in kind_of(study.experiment).presentation.sheets:
            studies[sheet.name].append(study)
    sheets = (sheet for name, sheet in sheets_of(results.plan).items() if name in names)
    tables = {sheet.name: _filled(sheet, studies[sheet.name]) for sheet in sheets}
    if "profiles" in names:
        tables["profiles"] = _table(profile_rows(results), PROFILE_COLUMNS)
        tables["slow_ticks"] = _table(slow_tick_rows(results), SLOW_TICK_COLUMNS)
    for name in HEAP_COLUMNS.keys() & names:
        tables[name] = _table(heap_rows(results, name), HEAP_COLUMNS[name])
    return tables | (_figure_tables(results) if stage == "figures" else {})


def _figure_tables(results: Results) -> dict[str, pl.DataFrame]:
    plan = results.plan
    attempts = _attempt_table(plan, results.outcomes)
    verdicts = (
        verdict_row(plan, comparison)
        for study in results.studies.values()
        for comparison in compare(results, study)
    )
    tables = {
        "attempts": attempts,
        "trials": attempts.filter("counts").drop("counts"),
        "verdicts": _table(verdicts, _VERDICT_COLUMNS),
    }
    if older := results.older:
        rows = _attempt_table(plan, [each.outcome for each in older]).drop("counts")
        tables["older_methods"] = rows.with_columns(changes=pl.Series([o.changes for o in older]))
    return tables | benchmark_tables(plan)


def _table(rows: Iterable[Mapping[str, object]], columns: Mapping[str, type]) -> pl.DataFrame:
    return pl.DataFrame(list(rows), schema=columns)


def _filled(sheet: Sheet, studies: list[Study]) -> pl.DataFrame:
    try:
        return _table(sheet.rows(studies) if studies else [], sheet.columns)
    except (UserError, OSError):
        raise
    except Exception as error:
        raise fault_in(studies[0].experiment, f"making {sheet.name}.csv", error) from error


def _attempt_table(plan: Plan, outcomes: list[Outcome]) -> pl.DataFrame:
    figures = [name for experiment in plan.experiments for name in kind_of(experiment).figures]
    # Users' own scenarios and kinds add figures that no list has.
    figures += [name for each in outcomes for name in each.assessment.figures]
    for name in {*_ATTEMPT_COLUMNS, "counts"}.intersection(figures):
        raise UserError(f"A kind has a figure '{name}', which is a column already. Rename it.")
    columns = _ATTEMPT_COLUMNS | dict.fromkeys(figures, float) | {"counts": bool}
    return _table(map(_attempt_row, outcomes), columns)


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
        "evidence": (paths.RESULTS / outcome.address).as_posix(),
        "caveat": trial.server.type.caveat or None,
        "tick_source": outcome.assessment.tick_source,
        "counts": outcome.counts,
        **outcome.assessment.figures,
    }
