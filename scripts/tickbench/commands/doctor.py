"""`tickbench doctor`: one small trial, read as a list of assumptions that held or did not."""

import platform
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from tickbench.base import paths
from tickbench.base.errors import UserError, suggest
from tickbench.base.words import printable
from tickbench.commands.options import ConfigFiles, chosen_sources
from tickbench.kinds.checks import check_threads
from tickbench.kinds.registry import KINDS, params_of
from tickbench.planning.plan import Plan
from tickbench.planning.planner import make_plan
from tickbench.planning.prerequisites import needed_for
from tickbench.planning.runs import Run
from tickbench.planning.servers import read_servers
from tickbench.planning.sources import Sources
from tickbench.servers.server import Server
from tickbench.system.exclusive import machine_lock
from tickbench.trials.assessment import Assessment
from tickbench.trials.attempts import Attempt
from tickbench.trials.evidence import Evidence
from tickbench.trials.trial import Trial
from tickbench.workflow.interrupts import interrupt_only_once
from tickbench.workflow.runner import make_attempt

# An assumption, and what was seen if it did not hold.
Check = tuple[str, str | None]

_KIND, _CHECKUP = next((name, kind.checkup) for name, kind in KINDS.items() if kind.checkup)
_SHORT_LIMITS = {"quiet": 0, "start": 180, "reply": 20, "phase": 60, "stop": 120}
_TEXT_FILES = {".json", ".jsonl", ".log", ".csv", ".properties", ".txt"}


def doctor(
    server: Annotated[str, typer.Argument(help="A server of the config.")],
    configfile: ConfigFiles = None,
) -> None:
    """Try each assumption about a server on the real thing, and write a bundle to share."""
    plan = _small_plan(chosen_sources(configfile), server)
    (trial,) = plan.trials.values()
    for warning in plan.warnings():
        print(f"Warning: {warning}")
    attempt, logs = None, []
    interrupt_only_once()
    with machine_lock():
        try:
            for needed in needed_for(plan, [trial]).values():
                logs.append(needed.log)
                needed.install()
        except UserError as error:
            checks: list[Check] = [("it can be installed", str(error))]
        else:
            attempt = make_attempt(Run(plan=plan), trial)
            checks = [("it can be installed", None), *_checks(plan, trial, attempt)]
    lines = [f"FAILED  {what}: {seen}" if seen else f"held    {what}" for what, seen in checks]
    report = printable("\n".join(lines))
    bundle = _write_bundle(trial.server, report, attempt, logs)
    print(f"{report}\nThe logs are in {bundle}. Look through them before you share it.")
    if any(seen for _, seen in checks):
        raise typer.Exit(1)


def _small_plan(sources: Sources, name: str) -> Plan:
    make_plan(sources)  # its messages name the places of any mistakes
    servers = read_servers(sources.read())
    if name not in servers:
        raise UserError(f"This config has no server '{name}'. {suggest(name, servers)}")
    experiment = {"name": "doctor", "kind": _KIND, "servers": [name], "repeats": 1}
    overrides = {"experiments": [experiment | {"params": _CHECKUP.params(servers[name])}]}
    small = Sources(files=sources.files, overrides=sources.overrides | overrides)
    plan = make_plan(small, for_real=True)
    if not plan.trials:
        raise UserError(f"{plan.left_out[0]}.")
    limits = {key: min(cap, getattr(plan.limits, key)) for key, cap in _SHORT_LIMITS.items()}
    plan.limits = plan.limits.model_copy(update=limits)
    return plan


def _checks(plan: Plan, trial: Trial, attempt: Attempt) -> Iterator[Check]:
    record, server = attempt.record, trial.server
    assert record
    for phase, assumption in _CHECKUP.phases(server).items():
        if phase in record.spans:
            yield assumption, None
        elif record.failure:
            yield assumption, record.failure
            return
    if record.failure:
        yield "its evidence can be collected", record.failure
        return
    evidence = Evidence(attempt.folder, record.spans, server)
    if server.knobs(record.host.cores):
        threads = Assessment()
        check_threads(evidence, record.host.cores, threads)
        yield "its thread counts are as set", "; ".join(threads.problems)
    yield from _CHECKUP.steps(params_of(trial), evidence, plan.checks)


def _write_bundle(server: Server, report: str, attempt: Attempt | None, logs: list[Path]) -> Path:
    bundle = paths.RESULTS / f"doctor-{server.name}.zip"
    bundle.parent.mkdir(exist_ok=True)
    files = [*logs, *(attempt.folder.iterdir() if attempt else [])]
    texts = {
        file.name: file.read_text(encoding="utf-8", errors="replace")
        for file in files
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
