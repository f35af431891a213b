"""`tickbench doctor`: one small trial, read as a list of assumptions that held or did not."""

import platform
import uuid
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from tickbench.base import paths
from tickbench.base.errors import UserError, suggest
from tickbench.bots.protocols import protocol_refusal
from tickbench.commands.options import ConfigFiles, chosen_sources
from tickbench.kinds.checks import check_threads
from tickbench.kinds.kind import Assessment
from tickbench.kinds.load.assess import Judge
from tickbench.kinds.load.params import LoadParams
from tickbench.planning.plan import Plan, Run, Trial
from tickbench.planning.planner import make_plan
from tickbench.planning.prerequisites import needed_for
from tickbench.planning.servers import read_servers
from tickbench.planning.sources import Sources
from tickbench.servers.server import Server
from tickbench.system.exclusive import machine_lock
from tickbench.trials.attempts import Attempt
from tickbench.trials.evidence import Evidence
from tickbench.workflow.runner import make_attempt

# An assumption, and what was seen if it did not hold.
Check = tuple[str, str | None]

_PHASES = {
    "start": "it starts, and says that it is ready",
    "prepare": "its console answers",
    "join": "bots can join",
    "place": "bots can be teleported, and get their chunks",
    "window": "it keeps ticking",
    "stop": "it stops when asked",
}
_NEEDING_A_CONSOLE = {"prepare", "place", "stop"}
_SMALL_LOAD = {"groups": 2, "bots_per_group": 1, "spacing": 2560, "view_distance": 3}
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
    with machine_lock():
        try:
            for needed in needed_for(plan, [trial]).values():
                logs.append(needed.log)
                needed.install()
        except UserError as error:
            checks: list[Check] = [("it can be installed", str(error))]
        else:
            attempt = make_attempt(Run(id=uuid.uuid4().hex[:8], plan=plan), trial)
            checks = [("it can be installed", None), *_checks(plan, trial, attempt)]
    lines = [f"FAILED  {what}: {seen}" if seen else f"held    {what}" for what, seen in checks]
    report = "\n".join(lines)
    bundle = _write_bundle(trial.server, report, attempt, logs)
    print(f"{report}\nThe logs are in {bundle}. Look through them before you share it.")
    if any(seen for _, seen in checks):
        raise typer.Exit(1)


def _small_plan(sources: Sources, name: str) -> Plan:
    make_plan(sources)  # its messages name the places of any mistakes
    servers = read_servers(sources.read())
    if name not in servers:
        raise UserError(f"This config has no server '{name}'. {suggest(name, servers)}")
    load = {"mobs": 20 * servers[name].has_console, "warmup_ticks": 60, "window_seconds": 6}
    client = {"client": "light"} if protocol_refusal(servers[name], None) else {}
    experiment = {"name": "doctor", "kind": "load", "servers": [name], "repeats": 1}
    overrides = {"experiments": [experiment | {"params": _SMALL_LOAD | load | client}]}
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
    for phase, assumption in _PHASES.items():
        if phase in record.spans:
            if server.has_console or phase not in _NEEDING_A_CONSOLE:
                yield assumption, None
        elif record.failure and (server.has_console or phase not in _NEEDING_A_CONSOLE):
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
    # Drift and a busy machine say nothing about the server.
    lenient = dict.fromkeys(("drift", "foreign_cores", "bot_cores"), float("inf"))
    params = LoadParams.model_validate(trial.params)
    judge = Judge(params, evidence, plan.checks.model_copy(update=lenient))
    for assumption, step in judge.steps().items():
        step()
        yield assumption, "; ".join(judge.result.problems + judge.result.warnings)
        judge.result.problems.clear()
        judge.result.warnings.clear()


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
