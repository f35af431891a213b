"""How far a plan has come, and how long the rest will take, and what is not worth trying."""

import re
from collections import Counter, defaultdict
from statistics import fmean

from tickbench.base.words import duration
from tickbench.kinds.registry import kind_of, params_of
from tickbench.planning.plan import Plan
from tickbench.planning.runs import Run
from tickbench.trials.attempts import attempts_at, finished_attempt

MAX_SAME_FAILURES = 3
_SECONDS_BETWEEN_TRIALS = 1.5


def progress_line(plan: Plan) -> str:
    """Goes by finished trials of the same cell, then of the experiment, then by a guess."""
    took: dict[str, list[float]] = defaultdict(list)
    pending = []
    for trial in plan.trials.values():
        attempt = finished_attempt(trial)
        if attempt and (record := attempt.record) and record.ended:
            took[trial.cell].append(record.ended - record.started)
            took[trial.experiment.name].append(record.ended - record.started)
        else:
            pending.append(trial)
    typical = {key: fmean(seconds) for key, seconds in took.items()}
    seconds_left = 0.0
    for trial in pending:
        seconds_left += _SECONDS_BETWEEN_TRIALS + (
            typical.get(trial.cell)
            or typical.get(trial.experiment.name)
            or kind_of(trial.experiment).expected_seconds(params_of(trial), trial.server)
        )
    done = f"{len(plan.trials) - len(pending):,} of {len(plan.trials):,} trials finished"
    searching = any(trial.experiment.is_open for trial in pending)
    more = ", and then any that a search asks for" if searching else ""
    if minutes := sum({t.experiment.name: t.experiment.minutes or 0 for t in pending}.values()):
        more = f", and then more until settled, within {duration(60 * minutes)} in all"
    return f"{done}, about {duration(seconds_left)} left{more}" if pending else done


def repeated_failure(run: Run, server: str) -> str | None:
    """Why this run gives up on a server. The next run tries again."""
    trials = (trial for trial in run.plan.trials.values() if trial.server.name == server)
    records = (attempt.record for trial in trials for attempt in attempts_at(trial)[-1:])
    failures = [each.failure for each in records if each and each.run == run.id and each.failure]
    # Ports, counts and times differ between otherwise equal messages.
    alike = Counter(re.sub(r"\d+", "", failure) for failure in failures)
    for failure in failures:
        if alike[re.sub(r"\d+", "", failure)] >= MAX_SAME_FAILURES:
            return f"{server} failed {MAX_SAME_FAILURES} times in the same way ({failure})"
    return None
