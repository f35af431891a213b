"""A results folder that is small and safe to pass on, with what it takes to repeat the run."""

import contextlib
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import yaml
from pydantic import ValidationError

from tickbench.analysis.benchmarks import stored_benchmarks
from tickbench.base import paths
from tickbench.planning.plan import Plan
from tickbench.planning.repeating import config_of, own_files
from tickbench.planning.run_file import RUN_FILE
from tickbench.planning.runs import Run
from tickbench.planning.sources import Sources
from tickbench.report.authorship import EXPORT_OPENING
from tickbench.report.sharing.evidence import is_passed_on
from tickbench.report.sharing.plans import (
    chosen_experiment,
    chosen_identity,
    chosen_params,
    chosen_server,
)
from tickbench.report.sharing.results import SharedOutcome, SharedResults
from tickbench.servers.downloads.lock import lock_text
from tickbench.servers.server import Server
from tickbench.trials.attempts import FIGURES_CACHE, RECORD, Record, Sealed
from tickbench.trials.seal import breaches, seal_of

# Only worlds that a trial has generated from a seed leave these.
_TERRAIN = ("regions/*.mca", "regions/*.mcc", "regions/*.linear")
# A record's fields that hold only numbers, digests, versions and the config's names.
_PLAIN_FIELDS = {
    *("format", "trial", "kind", "run", "host", "versions", "started", "ended", "spans"),
    *("quiet_wait_seconds", "pinning", "is_companion", "shared_world", "no_turns_because"),
    *("disturbances", "keeps_stops"),
}
_HEADER = f"""\
{EXPORT_OPENING} To repeat it, copy this folder without results/, and in the copy:
#     tickbench run
# A Mojang-based server also needs 'accept_eula: true', which only you may set.
# Each 'hidden-' with a number stands for a value that was not passed on. Put in your own.
"""


def write_bundle(run: Run, results: SharedResults, folder: Path) -> None:
    experiments = [chosen_experiment(each, results.values) for each in results.plan.experiments]
    plan = results.plan.changed(sources=Sources(), experiments=experiments)
    root = folder / paths.RESULTS
    data = run.model_copy(update={"plan": plan}).model_dump(mode="json", by_alias=True)
    for own in filter(None, (each["own_kind"] for each in data["plan"]["experiments"])):
        own["folder"] = None
    paths.write_atomically(root / RUN_FILE, json.dumps(data))
    for outcome in results.shared_outcomes:
        write_attempt(results, outcome, root / outcome.address)
    benchmarks = stored_benchmarks(plan, results.quoted)
    for file, benchmark in zip(plan.benchmark_files.values(), benchmarks, strict=True):
        if "format" in benchmark:
            paths.write_atomically(root / file.parent.name / file.name, json.dumps(benchmark))
    paths.write_atomically(folder / paths.OWN_CONFIG, "".join(_config(plan)))
    if artifacts := {k: a for s in plan.servers.values() for k, a in s.artifacts.items()}:
        paths.write_atomically(folder / paths.LOCK, lock_text(artifacts))


def write_attempt(results: SharedResults, outcome: SharedOutcome, target: Path) -> None:
    source, record = outcome.attempt.folder, outcome.attempt.record
    target.mkdir(parents=True, exist_ok=True)
    for file in (each for each in sorted(source.iterdir()) if _is_plain_file(each)):
        if is_passed_on(file.name):
            text = file.read_text(encoding="utf-8", errors="replace")
            paths.write_atomically(target / file.name, outcome.files.chosen(file.name, text))
    for file in (each for pattern in _TERRAIN for each in source.glob(pattern)):
        if _is_plain_file(file):
            (target / file.parent.name).mkdir(exist_ok=True)
            shutil.copyfile(file, target / file.parent.name / file.name)
    if record:
        chosen = _record(results, outcome, record)
        # A new seal must not make damaged evidence whole.
        lost = {"a file that was damaged before the export": Sealed(size=0, sha256="")}
        if record.seal:
            chosen.seal = lost if any(breaches(source, record.seal)) else seal_of(target)
        paths.write_atomically(target / RECORD, chosen.model_dump_json(indent=1))
    elif outcome.attempt.has_lost_its_record:
        paths.write_atomically(target / RECORD, "")
    if outcome.trial.experiment.own_kind:  # whoever lacks the kind can still see its figures
        figures = {"key": "", "assessment": outcome.assessment.model_dump(mode="json")}
        paths.write_atomically(target / FIGURES_CACHE, json.dumps(figures))


def _is_plain_file(file: Path) -> bool:
    return file.is_file() and not file.is_symlink() and not file.parent.is_symlink()


def _record(results: SharedResults, outcome: SharedOutcome, record: Record) -> Record:
    values, experiment, lines = results.values, outcome.trial.experiment, outcome.files.lines
    server = {}
    with contextlib.suppress(ValidationError):
        then = chosen_server(Server.model_validate(record.server), values)
        server = then.model_dump(mode="json", by_alias=True)
    return Record(
        **record.model_dump(include=_PLAIN_FIELDS),
        params=chosen_params(experiment, record.params, values),
        server=server,
        identity=record.identity and chosen_identity(record.identity, experiment, values),
        command=[*map(values.flag, record.command)],
        failure=record.failure and lines.message(record.failure),
        unbuilt={name: lines.message(why) for name, why in record.unbuilt.items()},
    )


def _config(plan: Plan) -> Iterator[str]:
    yield _HEADER
    for place, content in own_files(plan).items():
        if "/" in place:
            yield f"# It needs your own {' '.join(f'{place}: {content}'.split())}\n"
    config = config_of(plan)
    yield yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None)
