"""`tickbench doctor`: one small trial, read as a list of assumptions that held or did not."""

import platform
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from tickbench.base import paths
from tickbench.base.errors import UserError, suggest
from tickbench.base.words import printable
from tickbench.bots.protocols import DEFAULT_CLIENT
from tickbench.commands.options import ConfigFiles, chosen_sources
from tickbench.kinds.proof import Proof
from tickbench.kinds.registry import KINDS, kind_of, params_of
from tickbench.planning.plan import Plan
from tickbench.planning.planner import make_plan
from tickbench.planning.prerequisites import needed_for
from tickbench.planning.runs import Run
from tickbench.planning.servers import read_servers
from tickbench.planning.sources import Sources
from tickbench.report.authorship import is_our_checkup, require_replaceable
from tickbench.servers.server import Server
from tickbench.system.exclusive import machine_lock
from tickbench.trials.assessment import Assessment
from tickbench.trials.attempts import Attempt
from tickbench.trials.evidence import Evidence
from tickbench.trials.trial import Trial
from tickbench.workflow.interrupts import interrupt_only_once
from tickbench.workflow.runner import make_attempt

_KIND, _CHECKUP = next((name, kind.checkup) for name, kind in KINDS.items() if kind.checkup)
_FAILED = "FAILED"
_TEXT_FILES = {".json", ".jsonl", ".log", ".csv", ".properties", ".txt"}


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
    attempts, logs = [], []
    lines = [
        f"changed {each.file}: {each.key} from '{each.was}' to '{each.now}', as {each.why}"
        for each in plan.servers[server].overrides
    ]
    interrupt_only_once()
    with machine_lock():
        try:
            for needed in needed_for(plan, plan.trials.values()).values():
                logs.append(needed.log)
                needed.install()
        except UserError as error:
            lines.append(_line("it can be installed", str(error)))
        else:
            lines.append(_line("it can be installed", None))
            for trial in plan.trials.values():
                attempts.append(make_attempt(Run(plan=plan), trial))
                lines += _findings(plan, trial, attempts[-1])
    report = printable("\n".join(lines))
    bundle = _write_bundle(plan.servers[server], report, attempts, logs)
    print(f"{report}\nThe logs are in {bundle}. Look through them before you share it.")
    if any(line.startswith(_FAILED) for line in lines):
        raise typer.Exit(1)


def _small_plan(sources: Sources, name: str) -> Plan:
    """One trial for each client that the config's experiments give this server."""
    real = make_plan(sources)  # its messages name the places of any mistakes
    servers = read_servers(sources.read())
    if name not in servers:
        raise UserError(f"This config has no server '{name}'. {suggest(name, servers)}")
    by_client: dict[str, dict[str, Any]] = {}
    for experiment in (each for each in real.experiments if name in each.servers):
        kind = kind_of(experiment)
        for params in experiment.configs.values():
            if kind.tools(kind.params.model_validate(params)):
                by_client.setdefault(params.get("client", DEFAULT_CLIENT), params)
    experiments = [
        {"name": f"doctor-{index}" if index else "doctor", "kind": _KIND, "servers": [name]}
        | {"repeats": 1, "params": _CHECKUP.params(servers[name], planned)}
        for index, planned in enumerate(by_client.values() or [{}])
    ]
    overrides = sources.overrides | {"experiments": experiments}
    plan = make_plan(Sources(files=sources.files, overrides=overrides), for_real=True)
    if not plan.trials:
        raise UserError(f"{plan.left_out[0]}.")
    plan.limits = plan.limits.model_copy(update={"quiet": 0})
    return plan


def _findings(plan: Plan, trial: Trial, attempt: Attempt) -> Iterator[str]:
    record, server = attempt.record, trial.server
    assert record
    client = trial.params.get("client", DEFAULT_CLIENT)
    yield f"With the {client} client: {kind_of(trial.experiment).describe(params_of(trial))}."
    for phase, assumption in _CHECKUP.phases(server).items():
        if phase in record.spans:
            yield _line(assumption, None)
        elif record.failure:
            yield _line(assumption, record.failure)
            return
    if record.failure:
        yield _line("its evidence can be collected", record.failure)
        return
    evidence, result = Evidence(attempt.folder, record.spans, server), Assessment()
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


def _write_bundle(server: Server, report: str, attempts: list[Attempt], logs: list[Path]) -> Path:
    bundle = paths.RESULTS / f"doctor-{server.name}.zip"
    bundle.parent.mkdir(exist_ok=True)
    files = {log.name: log for log in logs}
    for index, attempt in enumerate(attempts):
        files |= {f"{index + 1}/" * bool(index) + f.name: f for f in attempt.folder.iterdir()}
    texts = {
        name: file.read_text(encoding="utf-8", errors="replace")
        for name, file in files.items()
        if file.suffix in _TEXT_FILES and file.is_file()
    }
    texts["report.txt"] = f"{platform.platform()}\n{server.describe_files()}\n{report}\n"
    home = str(Path.home())
    with zipfile.ZipFile(bundle, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in texts.items():
            for spelling in (home.replace("\\", "\\\\"), home):
                text = text.replace(spelling, "~")
            archive.writestr(name, text)
    return bundle
