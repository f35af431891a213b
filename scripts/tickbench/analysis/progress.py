"""How far a plan has come, and how long the rest will take."""

from collections import defaultdict
from statistics import fmean

from tickbench.base.words import duration
from tickbench.kinds import KINDS
from tickbench.planning.plan import Plan
from tickbench.trials.attempts import finished_attempt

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
        kind = KINDS[trial.experiment.kind]
        seconds_left += _SECONDS_BETWEEN_TRIALS + (
            typical.get(trial.cell)
            or typical.get(trial.experiment.name)
            or kind.expected_seconds(kind.params.model_validate(trial.params), trial.server)
        )
    done = f"{len(plan.trials) - len(pending):,} of {len(plan.trials):,} trials finished"
    searching = any(trial.experiment.ladders for trial in pending)
    more = ", and then the probes that the search asks for" if searching else ""
    return f"{done}, about {duration(seconds_left)} left{more}" if pending else done
