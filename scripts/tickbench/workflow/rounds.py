"""A trial's job: its attempt, and those of the partners that keep its round together."""

import contextlib
import sys

from tickbench.analysis.failures import repeated_failure
from tickbench.analysis.reduce import reduce_attempt
from tickbench.base.terminal import head_remarks_with, remark
from tickbench.base.words import one_line
from tickbench.kinds.registry import kind_of, params_of
from tickbench.planning.runs import Run
from tickbench.report.news import round_line, round_named
from tickbench.system.exclusive import held
from tickbench.trials.attempts import Attempt, finished_attempt, last_attempt_here
from tickbench.trials.trial import Trial
from tickbench.trials.turns import obstacle_to_turns
from tickbench.workflow.ledger import progress_of
from tickbench.workflow.partners import has_run_in, takes_turns, with_partners
from tickbench.workflow.runner import attempts_if_unbuilt, attempts_in_turns, make_attempt


def run_trial(run: Run, trial: Trial) -> None:
    """Runs a trial and its round.
    A failed attempt leaves the marker too, so that the rest follow."""
    with contextlib.ExitStack() as locks:
        # On a cluster a partner's job may run meanwhile, and so may a killed workflow's.
        for each in sorted(_due(run, trial) or [trial], key=lambda each: each.id):
            locks.enter_context(
                held(each.folder / "lock", "Waiting for another job of this round.")
            )
        if due := _due(run, trial):
            with progress_of(run) as progress:
                names = (each.server.name for each in due)
                given_up = {n: repeated_failure(n, progress.failures.get(n, [])) for n in names}
            if failure := given_up[trial.server.name]:
                print(f"{trial.id} stays pending: {one_line(failure)}", file=sys.stderr)
            else:
                _run_round(run, trial, [each for each in due if not given_up[each.server.name]])
    trial.marker.touch()


def _due(run: Run, trial: Trial) -> list[Trial]:
    return [] if finished_attempt(trial) or has_run_in(run, trial) else with_partners(run, trial)


def _run_round(run: Run, asked: Trial, trials: list[Trial]) -> None:
    _announce(run, trials)
    if attempts := attempts_if_unbuilt(run, trials):
        _tell(run, trials, attempts)
        return
    wants_turns = len(trials) > 1 and takes_turns(asked)
    obstacle = _obstacle_to_turns(run, trials) if wants_turns else None
    if wants_turns and not obstacle:
        _tell(run, trials, attempts_in_turns(run, trials))
        return
    if obstacle:
        remark(f"  runs alone, not in turns: {obstacle}")
    # Its partners need not run if it fails once more.
    if last_attempt_here(asked):
        trials = sorted(trials, key=lambda each: each is not asked)
    for trial in trials:
        if has_run_in(run, asked) and not finished_attempt(asked) and finished_attempt(trial):
            continue
        _tell(run, [trial], [make_attempt(run, trial, obstacle)])


def attempts_of_round(run: Run, trials: list[Trial]) -> list[Attempt]:
    """Runs all these trials again, whatever they had before, and prints no progress."""
    obstacle = _obstacle_to_turns(run, trials) if takes_turns(trials[0]) else None
    if takes_turns(trials[0]) and not obstacle:
        return attempts_in_turns(run, trials)
    return [make_attempt(run, trial, obstacle) for trial in trials]


def _obstacle_to_turns(run: Run, trials: list[Trial]) -> str | None:
    experiment, servers = trials[0].experiment, [trial.server for trial in trials]
    long_runs = [
        reduce_attempt(trial, attempt, run.plan.checks).assessment.figures
        for trial in run.plan.trials.values()
        if trial.experiment.name == experiment.name and trial.is_long_run
        if (attempt := finished_attempt(trial))
    ]
    obstacle, params = kind_of(experiment).measurement.obstacle_to_turns, params_of(trials[0])
    of_kind = (obstacle(params, server, long_runs) for server in servers)
    return next(filter(None, of_kind), None) or obstacle_to_turns(servers)


def _announce(run: Run, trials: list[Trial]) -> None:
    with progress_of(run) as progress:
        head_remarks_with(f"[{progress.tally}, {progress.time_left}] {round_named(trials[0])}:")
    for trial in trials:
        again = ", again, to keep its round together" if finished_attempt(trial) else ""
        remark(f"{trial.id}{again}")


def _tell(run: Run, trials: list[Trial], attempts: list[Attempt]) -> None:
    pairs = list(zip(trials, attempts, strict=True))
    with progress_of(run) as progress:
        progress.count(trials, [attempt.record for attempt in attempts if attempt.record])
        for trial, attempt in pairs:
            own = progress.failures.setdefault(trial.server.name, [])
            own += filter(None, [attempt.failure])
    line = round_line(run.plan, [reduce_attempt(*pair, run.plan.checks) for pair in pairs])
    state = ", ".join(filter(None, [progress.tally, progress.time_left]))
    print(f"[{state}] {line}", file=sys.stderr)
