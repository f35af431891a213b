"""A trial's job: its attempt, and those of the partners that keep its round together."""

import contextlib
import sys

from tickbench.analysis.progress import progress_line, repeated_failure
from tickbench.base.words import printable
from tickbench.kinds.registry import kind_of, params_of
from tickbench.planning.runs import Run
from tickbench.system.exclusive import held
from tickbench.trials.attempts import (
    Attempt,
    finished_attempt,
    last_attempt_here,
)
from tickbench.trials.trial import Trial
from tickbench.trials.turns import obstacle_to_turns
from tickbench.workflow.partners import has_run_in, takes_turns, with_partners
from tickbench.workflow.runner import attempts_in_turns, make_attempt


def run_trial(run: Run, trial: Trial) -> None:
    """Leaves the marker if the attempt fails too, so that other trials and the summary follow."""
    with contextlib.ExitStack() as locks:
        # On a cluster a partner's job may run meanwhile, and so may a killed workflow's.
        for each in sorted(_due(run, trial) or [trial], key=lambda each: each.id):
            locks.enter_context(
                held(each.folder / "lock", "Waiting for another job of this round.")
            )
        if due := _due(run, trial):
            failures = {each.id: repeated_failure(run, each.server.name) for each in due}
            if failure := failures[trial.id]:
                print(f"{trial.id}\n  stays pending: {printable(failure)}", file=sys.stderr)
            else:
                _run_round(run, trial, [each for each in due if not failures[each.id]])
    trial.marker.touch()


def _due(run: Run, trial: Trial) -> list[Trial]:
    return [] if finished_attempt(trial) or has_run_in(run, trial) else with_partners(run, trial)


def _run_round(run: Run, asked: Trial, trials: list[Trial]) -> None:
    wants_turns = len(trials) > 1 and takes_turns(asked)
    obstacle = _obstacle_to_turns(trials) if wants_turns else None
    if wants_turns and not obstacle:
        _announce(run, trials)
        for trial, attempt in zip(trials, attempts_in_turns(run, trials), strict=True):
            _tell_failure(attempt, f" {trial.server.name}")
        return
    # Its companions need not run if it fails once more.
    if last_attempt_here(asked):
        trials = sorted(trials, key=lambda each: each is not asked)
    for trial in trials:
        if has_run_in(run, asked) and not finished_attempt(asked) and finished_attempt(trial):
            continue
        _announce(run, [trial])
        if obstacle:
            print(f"  runs alone, not in turns: {obstacle}", file=sys.stderr)
        _tell_failure(make_attempt(run, trial, obstacle))


def attempts_of_round(run: Run, trials: list[Trial]) -> list[Attempt]:
    """Of all of them, whatever they had before, and with no word of progress."""
    obstacle = _obstacle_to_turns(trials) if takes_turns(trials[0]) else None
    if takes_turns(trials[0]) and not obstacle:
        return attempts_in_turns(run, trials)
    return [make_attempt(run, trial, obstacle) for trial in trials]


def _obstacle_to_turns(trials: list[Trial]) -> str | None:
    kind, servers = kind_of(trials[0].experiment), [trial.server for trial in trials]
    of_kind = (kind.obstacle_to_turns(params_of(trials[0]), server) for server in servers)
    return next(filter(None, of_kind), None) or obstacle_to_turns(servers)


def _announce(run: Run, trials: list[Trial]) -> None:
    for trial in trials:
        again = ", again, to keep its round together" if finished_attempt(trial) else ""
        print(f"{trial.id}{again}", file=sys.stderr)
    print(f"  {progress_line(run.plan)}", file=sys.stderr)


def _tell_failure(attempt: Attempt, who: str = "") -> None:
    if failure := attempt.failure:
        print(f"  FAILED{who}: {printable(failure)}", file=sys.stderr)
