"""`tickbench doctor`: one small trial, read as a list of assumptions that held or did not."""

import platform
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from tickbench.analysis.results import Results
from tickbench.base import paths
from tickbench.base.errors import UserError, suggest
from tickbench.base.words import printable
from tickbench.bots.protocols import DEFAULT_CLIENT
from tickbench.commands.options import ConfigFiles, chosen_sources
from tickbench.commands.own_load import LOAD
from tickbench.kinds.proof import Proof
from tickbench.kinds.registry import KINDS, kind_of, params_of
from tickbench.planning.plan import Plan
from tickbench.planning.planner import make_plan
from tickbench.planning.prerequisites import needed_for
from tickbench.planning.runs import Run
from tickbench.planning.servers import read_servers
from tickbench.planning.sources import Sources
from tickbench.report.authorship import DOCTORS_REPORT, is_our_checkup, require_replaceable
from tickbench.report.bundle import write_attempt
from tickbench.report.sharing.lines import Lines
from tickbench.report.sharing.results import SharedOutcome, SharedResults
from tickbench.system.exclusive import machine_lock
from tickbench.trials.assessment import Assessment
from tickbench.trials.outcome import Outcome
from tickbench.workflow.interrupts import interrupt_only_once
from tickbench.workflow.runner import make_attempt

_FAILED = "FAILED"
_CRASHES = ("crash-*.txt", "hs_err_*.log")
_CHECKUP = next(filter(None, [KINDS[LOAD].measurement.checkup]))


def doctor(
    server: Annotated[str, typer.Argument(help="A server of the config.")],
    configfile: ConfigFiles = None,
) -> None:
    """Try each assumption about a server on the real thing, and write a bundle to share."""
    plan = _small_plan(chosen_sources(configfile), server)
    bundle = paths.RESULTS / f"doctor-{server}.zip"
    require_replaceable(bundle, is_our_checkup)
    for warning in plan.warnings():
        print(f"Warning: {warning}")
    outcomes, logs, not_installed = [], [], None
    interrupt_only_once()
    with machine_lock():
        try:
            for needed in needed_for(plan, plan.trials.values()).values():
                logs.append(needed.log)
                needed.install()
        except UserError as error:
            not_installed = str(error)
        for trial in [] if not_installed else plan.trials.values():
            attempt = make_attempt(Run(plan=plan), trial)
            status: Literal["failed", "ok"] = "failed" if attempt.failure else "ok"
            outcomes.append(
                Outcome(trial, attempt, status, attempt.failure or "", Assessment(), True)
            )
    lines = list(_report(Results(plan), server, not_installed, outcomes))
    print(printable("\n".join(lines)))
    shared = SharedResults.of(Results(plan))
    _write_bundle(bundle, shared, server, not_installed, [*map(shared.shared, outcomes)], logs)
    print(f"{bundle} has this and the logs, with only what is known to be harmless.")
    for outcome in outcomes:
        print(f"The whole evidence is in {outcome.attempt.folder}.")
    if any(line.startswith(_FAILED) for line in lines):
        raise typer.Exit(1)


def _small_plan(sources: Sources, name: str) -> Plan:
    """A plan with one trial for each client that the config's experiments give this server."""
    real = make_plan(sources)  # its messages name the places of any mistakes
    servers = read_servers(sources.read())
    if name not in servers:
        raise UserError(f"This config has no server '{name}'. {suggest(name, servers)}")
    by_client: dict[str, dict[str, Any]] = {}
    for experiment in (each for each in real.experiments if name in each.servers):
        kind = kind_of(experiment)
        for params in experiment.configs.values():
            if kind.measurement.tools(kind.params.model_validate(params)):
                by_client.setdefault(params.get("client", DEFAULT_CLIENT), params)
    experiments = [
        {"name": f"doctor-{index}" if index else "doctor", "kind": LOAD, "servers": [name]}
        | {"repeats": 1, "params": _CHECKUP.params(servers[name], planned)}
        for index, planned in enumerate(by_client.values() or [{}])
    ]
    overrides = sources.overrides | {"experiments": experiments}
    plan = make_plan(Sources(files=sources.files, overrides=overrides), for_real=True)
    if not plan.trials:
        raise UserError(f"{plan.left_out[0]}.")
    plan.limits = plan.limits.model_copy(update={"quiet": 0})
    return plan


def _report(
    results: Results, server: str, not_installed: str | None, outcomes: Sequence[Outcome]
) -> Iterator[str]:
    for each in results.plan.servers[server].overrides:
        yield f"changed {each.file}: {each.key} from '{each.was}' to '{each.now}', as {each.why}"
    yield _line("it can be installed", not_installed and results.quoted(not_installed))
    for outcome in outcomes:
        yield from _findings(results.plan, outcome)


def _findings(plan: Plan, outcome: Outcome) -> Iterator[str]:
    trial, record, server = outcome.trial, outcome.attempt.record, outcome.trial.server
    assert record
    client = trial.params.get("client", DEFAULT_CLIENT)
    load = kind_of(trial.experiment).presentation.describe(params_of(trial))
    yield f"With {'no' if client == 'none' else f'the {client}'} client: {load}."
    for phase, assumption in _CHECKUP.phases(server, params_of(trial)).items():
        if phase in record.spans:
            yield _line(assumption, None)
        elif record.failure:
            yield _line(assumption, outcome.reason)
            return
    if record.failure:
        yield _line("its evidence can be collected", outcome.reason)
        return
    evidence, result = outcome.evidence(), Assessment()
    proof = Proof(evidence, record.cores, result)
    for assumption, step in proof.steps().items():
        step()
        yield _line(assumption, "; ".join(result.problems))
        yield from (f"note    {warning}" for warning in result.warnings)
        result.problems.clear()
        result.warnings.clear()
    yield from (_line(*check) for check in _CHECKUP.steps(params_of(trial), evidence, plan.checks))
    yield f"In effect: {'; '.join(f'{key} {value}' for key, value in proof.in_effect.items())}."


def _line(assumption: str, seen_instead: str | None) -> str:
    return f"{_FAILED}  {assumption}: {seen_instead}" if seen_instead else f"held    {assumption}"


def _write_bundle(
    bundle: Path,
    results: SharedResults,
    server: str,
    not_installed: str | None,
    outcomes: list[SharedOutcome],
    logs: list[Path],
) -> None:
    files = results.plan.servers[server].describe_files()
    report = [platform.platform(), files, *_report(results, server, not_installed, outcomes), ""]
    texts = {DOCTORS_REPORT: printable("\n".join(report))}
    texts |= {log.name: _chosen(log, results.any_lines) for log in logs if log.is_file()}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "bundle")
        for index, outcome in enumerate(outcomes):
            within = f"{index + 1}/" * bool(index)
            write_attempt(results, outcome, folder / within)
            crashes = (f for pattern in _CRASHES for f in outcome.attempt.folder.glob(pattern))
            for number, file in enumerate(sorted(crashes), 1):
                texts[f"{within}crash-{number}.txt"] = _chosen(file, outcome.files.lines)
        for address, text in texts.items():
            paths.write_atomically(folder / address, text)
        packed = Path(shutil.make_archive(str(folder), "zip", folder))
        paths.write_atomically(bundle, packed.read_bytes())


def _chosen(log: Path, lines: Lines) -> str:
    text = log.read_text(encoding="utf-8", errors="replace")
    return "".join(f"{line}\n" for line in lines.log(text.split("\n")))
