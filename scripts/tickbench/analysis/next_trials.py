"""Which trials next? Each open experiment answers, from the outcomes on one site."""

from collections.abc import Container, Iterator

from tickbench.analysis.reduce import reduce_attempt
from tickbench.analysis.rounds import next_rounds
from tickbench.base.errors import UserError
from tickbench.kinds.registry import fault_in, kind_of
from tickbench.kinds.study import Study
from tickbench.planning.plan import AskedTrial, Plan
from tickbench.planning.planner import MAX_TRIALS, make_plan
from tickbench.planning.sources import Sources
from tickbench.trials.attempts import finished_attempt, is_retry_requested, last_attempt_here
from tickbench.trials.trial import Experiment, Trial, stored_in_cell


def current_plan(sources: Sources, *, for_real: bool = False) -> Plan:
    return with_next_trials(make_plan(sources, for_real=for_real))


def with_next_trials(plan: Plan, tried: Container[str] = ()) -> Plan:
    """The plan with all that its open experiments have asked of this machine so far.

    A failed trial is asked for again, unless this run has `tried` it: then its failure counts.
    """
    probes = []
    for experiment in (each for each in plan.experiments if each.is_open):
        outcomes = [
            reduce_attempt(trial, attempt, plan.checks)
            for trial in stored_trials(plan, experiment)
            if (attempt := last_attempt_here(trial))
            and not is_retry_requested(trial)
            and (not attempt.failure or trial.id in tried)
        ]
        asked = asked_by(plan.study_of(experiment, outcomes))
        probes += [AskedTrial(experiment.name, t.server.name, t.config, t.repeat) for t in asked]
    return plan.changed(probes=probes)


def asked_by(study: Study) -> list[Trial]:
    experiment, asked = study.experiment, dict[str, Trial]()
    next_trials = kind_of(experiment).search.next_trials or (
        next_rounds if experiment.minutes else None
    )
    if not next_trials:
        return []
    try:
        for trial in next_trials(study):
            asked[trial.id] = trial
            if len(asked) > MAX_TRIALS:
                raise UserError(f"{experiment.name} asks for more than {MAX_TRIALS:,} trials.")
    except UserError:
        raise
    except Exception as error:
        raise fault_in(experiment, f"choosing the trials of {experiment.name}", error) from error
    return list(asked.values())


def stored_trials(plan: Plan, experiment: Experiment) -> Iterator[Trial]:
    """The trials that an open experiment could ask for, and that have a folder."""
    for config, digests in experiment.digests.items():
        for server, digest in digests.items():
            stored = stored_in_cell(experiment, plan.servers[server], config)
            yield from (trial for trial in stored if trial.digest == digest)


def pending_trials(plan: Plan) -> dict[str, Trial]:
    """The trials that have no finished attempt on this machine."""
    return {key: trial for key, trial in plan.trials.items() if not finished_attempt(trial)}
