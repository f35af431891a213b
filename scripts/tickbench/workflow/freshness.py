"""Whether the tables and the summary are those of this config and this evidence."""

from collections.abc import Iterable
from pathlib import Path

from tickbench.analysis.reduce import analysis_digest
from tickbench.base import paths
from tickbench.base.digests import digest_of, source_digest, stamps_of
from tickbench.planning.plan import Plan
from tickbench.planning.run_file import RUN_FILE
from tickbench.planning.sheets import Stage
from tickbench.profiling.rules import RULES_FILE
from tickbench.report.authorship import is_our_run, require_replaceable
from tickbench.report.output import Output
from tickbench.trials.attempts import FIGURES_CACHE

TABLES, SUMMARY = Output("tables"), Output("summary")
_NO_EVIDENCE = {FIGURES_CACHE, "done", "lock"}


def require_ours(tables: Iterable[str]) -> None:
    """Refuses to start if a user's file has an output's name, since Snakemake would delete it."""
    require_replaceable(paths.RESULTS / RUN_FILE, is_our_run)
    TABLES.require_room_for(Path(each).relative_to(paths.RESULTS).as_posix() for each in tables)
    SUMMARY.require_room_for([paths.SUMMARY.name, paths.REPORT.name])


def settings_digest(plan: Plan) -> str:
    """A digest of the plan, without the trials that searches asked for on the way."""
    return digest_of(plan.model_dump(mode="json", exclude={"probes"}), 32)


def benchmarks_for(plan: Plan, stage: Stage) -> list[Path]:
    return [*plan.benchmark_files.values()] if stage == "figures" else []


def inputs_digest(plan: Plan, stage: Stage = "figures") -> str:
    """A digest of all that a stage's tables are made from. The summary has the default's."""
    code = [analysis_digest(), source_digest(RULES_FILE), *map(analysis_digest, plan.experiments)]
    evidence = [stamps_of(paths.TRIALS / each.name, _NO_EVIDENCE) for each in plan.experiments]
    benchmarks = [file.exists() and file.read_bytes() for file in benchmarks_for(plan, stage)]
    return digest_of([settings_digest(plan), code, evidence, benchmarks], 32)
