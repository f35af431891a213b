"""One attempt at a trial, from the wait for a quiet machine to the last file of evidence."""

import contextlib
import errno
import shutil
import sys
import time
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from importlib.metadata import version
from pathlib import Path

from tickbench.analysis.reduce import reduce_attempt
from tickbench.base import paths
from tickbench.base.digests import digest_of
from tickbench.base.errors import AttemptFailed, UserError, explain
from tickbench.base.words import one_line
from tickbench.kinds.registry import fault_in, kind_of, params_of
from tickbench.planning.identity import identity_of
from tickbench.planning.plan import Plan
from tickbench.planning.prerequisites import needed_for
from tickbench.planning.runs import Run
from tickbench.servers.builds.build import Build, BuildFailed
from tickbench.servers.installation import own_files_of
from tickbench.servers.originals import check_for_interruption
from tickbench.servers.platforms import heap_fits
from tickbench.servers.properties import WORLD_FOLDER
from tickbench.system.heartbeat import watching
from tickbench.system.host import this_host
from tickbench.system.usage import wait_until_quiet
from tickbench.trials.attempts import (
    Attempt,
    Record,
    attempts_at,
    begin_attempt,
    finished_attempt,
)
from tickbench.trials.evidence import CONSOLE_LOG, WINDOW, Evidence
from tickbench.trials.seal import seal_of
from tickbench.trials.session import Session
from tickbench.trials.stacks import window_stacks
from tickbench.trials.trial import Trial
from tickbench.trials.turns import Turns
from tickbench.workflow.leftovers import clear_killed_trials

_SECONDS_BETWEEN_WAKINGS = 0.5
_MOST_TRIES = 3


def attempts_in_turns(run: Run, trials: list[Trial]) -> list[Attempt]:
    return _undisturbed(run, trials, lambda records: _in_turns(run, trials, records))


def _undisturbed(
    run: Run, trials: list[Trial], measure: Callable[[list[Record]], list[Attempt]]
) -> list[Attempt]:
    """Measures again at once where the machine stood still or its clock stepped."""
    had_results = [bool(finished_attempt(trial)) for trial in trials]
    for _ in range(_MOST_TRIES):
        waited = _wait_for_the_machine(run.plan)
        records = [_new_record(run, trial, waited) for trial in trials]
        for record, had_result in zip(records, had_results, strict=True):
            record.is_companion = had_result
        attempts = measure(records)
        if not (found := next(filter(None, (each.disturbance for each in records)), None)):
            break
        print(f"{trials[0].id} was disturbed: {found}.", file=sys.stderr)
    return attempts


def _in_turns(run: Run, trials: list[Trial], records: list[Record]) -> list[Attempt]:
    turns = Turns(trial.server.name for trial in trials)
    # pydantic builds a model at its first use, which two threads must not do at once.
    for trial in trials:
        _ = trial.server.dialect

    def take_part(trial: Trial, record: Record) -> Attempt:
        check_for_interruption.set(turns.check)
        try:
            return _attempt(run.plan, trial, record, turns)
        finally:
            turns.leave(trial.server.name)

    with ThreadPoolExecutor(len(trials)) as threads:
        try:
            futures = [
                threads.submit(take_part, *each) for each in zip(trials, records, strict=True)
            ]
            running = set(futures)
            while running:
                # A signal that reaches another thread does not wake this one, which handles it.
                done, running = wait(running, _SECONDS_BETWEEN_WAKINGS, FIRST_EXCEPTION)
                for future in done:
                    future.result()
        finally:
            turns.abandon()
    return [future.result() for future in futures]


def make_attempt(run: Run, trial: Trial, no_turns_because: str | None = None) -> Attempt:
    """Runs one attempt. It raises only for a full disk, or for a fault in the code."""

    def measure(records: list[Record]) -> list[Attempt]:
        records[0].no_turns_because = no_turns_because
        return [_attempt(run.plan, trial, records[0])]

    return _undisturbed(run, [trial], measure)[0]


def attempts_if_unbuilt(run: Run, trials: list[Trial]) -> list[Attempt]:
    """Builds the round's commits. If one does not build, that is the outcome of all its trials."""
    unbuilt, logs = {}, {}
    for server in (trial.server for trial in trials if trial.server.is_one_of_many_commits):
        try:
            if own := own_files_of(server, run.plan.apis):
                own.install()
        except BuildFailed as error:
            unbuilt[server.name] = f"{server.variant} does not build: {_last_words(error)}"
            logs[server.name] = Build(server).log
    attempts = []
    for trial in trials if unbuilt else []:
        record = _new_record(run, trial, 0, is_built=False)
        attempts.append(attempt := begin_attempt(trial, record))
        if (log := logs.get(trial.server.name)) and log.exists():
            shutil.copyfile(log, attempt.folder / CONSOLE_LOG)
        record.unbuilt, record.failure, record.ended = unbuilt, None, time.time()
        attempt.save(record)
    return attempts


def _wait_for_the_machine(plan: Plan) -> float:
    clear_killed_trials()  # for a cluster's node and `doctor`, where no workflow has done it
    return wait_until_quiet(plan.checks.foreign_cores, plan.limits.quiet)


def _last_words(error: BuildFailed) -> str:
    """The end of a build's error. The log has the rest."""
    words = str(error).partition("\n")[0].rpartition("could not be built: ")[2]
    return one_line(words.partition(". The end of")[0])


def _new_record(run: Run, trial: Trial, waited: float, is_built: bool = True) -> Record:
    plan = run.plan
    versions = {"tickbench": version("tickbench")}
    for needed in needed_for(plan, [trial], in_set_up=not is_built).values():
        versions |= needed.versions()
    return Record(
        trial=trial.id,
        kind=trial.experiment.kind,
        params=trial.params,
        server=trial.server.model_dump(mode="json", by_alias=True),
        identity=identity_of(trial),
        run=run.id,
        host=this_host(),
        versions=versions,
        quiet_wait_seconds=waited,
        is_companion=bool(finished_attempt(trial)),
        started=time.time(),
    )


def _attempt(plan: Plan, trial: Trial, record: Record, turns: Turns | None = None) -> Attempt:
    attempt = begin_attempt(trial, record)
    try:
        with watching(record.disturbances):
            _gather(plan, trial, record, attempt.folder, turns)
        record.seal, record.failure = seal_of(attempt.folder), None
    except (AttemptFailed, UserError, OSError) as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            record.failure = explain(error)
            raise
        record.seal, record.failure = seal_of(attempt.folder), str(error)
    except (Exception, SystemExit) as error:
        fault = fault_in(trial.experiment, f"running {trial.id}", error)
        record.failure = str(fault)
        raise fault from error
    finally:
        record.ended = time.time()
        attempt.save(record)
    return attempt


def _gather(plan: Plan, trial: Trial, record: Record, evidence: Path, turns: Turns | None) -> None:
    kind, params = kind_of(trial.experiment), params_of(trial)
    source = trial.experiment.world_trial
    world = shared_world(plan, source) if source else None
    record.shared_world = world.as_posix() if world else None
    # All heaps are touched first, or none: a server whose heap is not would look slower.
    all_fit = all(heap_fits(plan.servers[name]) for name in trial.experiment.servers)
    with (
        paths.scratch_folder(paths.WORK / digest_of(trial.id)) as folder,
        Session(
            trial.server, plan.limits, record, evidence, folder, world, turns, trial.repeat, all_fit
        ) as session,
    ):
        kind.measurement.procedure(params, session)
    if kind.measurement.is_profiled(params) and WINDOW in record.spans:
        with contextlib.suppress(UserError):  # the summary says why there is no profile
            window_stacks(Evidence(evidence, record.spans, trial.server), plan.store)


def shared_world(plan: Plan, source: str) -> Path:
    trial = plan.trials[source]
    # A cluster's node may start from a world that the submitting machine made.
    on_node = attempts_at(trial)[-1:] if this_host().cluster else []
    made = finished_attempt(trial) or next(iter(on_node), None)
    if not made or made.failure or not (made.folder / WORLD_FOLDER).is_dir():
        raise AttemptFailed(f"its world comes from {source}, which has left none")
    if (outcome := reduce_attempt(trial, made, plan.checks)).status != "ok":
        raise AttemptFailed(f"its world comes from {source}, which is invalid: {outcome.reason}")
    return made.folder / WORLD_FOLDER
