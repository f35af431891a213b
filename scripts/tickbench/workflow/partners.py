"""The other trials of a round that one trial's job must run, to keep the round together."""

from tickbench.analysis.cells import primary_metric
from tickbench.kinds.registry import kind_of, params_of
from tickbench.planning.plan import Plan, rotated
from tickbench.planning.runs import Run
from tickbench.statistics.ratio import MIN_TRIALS
from tickbench.trials.attempts import finished_attempt, last_attempt_here
from tickbench.trials.trial import Trial


def takes_turns(trial: Trial) -> bool:
    return kind_of(trial.experiment).measurement.takes_turns(params_of(trial))


def has_run_in(run: Run, trial: Trial) -> bool:
    attempt = last_attempt_here(trial)
    return bool(attempt and attempt.record and attempt.record.run == run.id)


def with_partners(run: Run, trial: Trial) -> list[Trial]:
    """The trials that this one's job runs, in the round's order.

    Those are the pending ones that take turns with it, and those that an earlier run finished,
    on a machine that may have been faster or slower.
    """
    experiment, plan = trial.experiment, run.plan
    if len(experiment.servers) == 1:
        return [trial]
    if kind_of(experiment).search.repeats_whole_rounds:
        pair = (t for t in plan.trials.values() if t.experiment is experiment)
        pair = (t for t in pair if (t.config, t.repeat) == (trial.config, trial.repeat))
        return [each for each in pair if each.id == trial.id or not has_run_in(run, each)]
    order = rotated(experiment.servers, trial.repeat)
    listed = (Trial(experiment, plan.servers[name], trial.config, trial.repeat) for name in order)
    members = [plan.trials[each.id] for each in listed if each.id in plan.trials]
    others = [each for each in members if each.id != trial.id and not has_run_in(run, each)]
    finished = {each.server.name for each in others if finished_attempt(each)}
    chosen = {trial.server.name}
    if takes_turns(trial):
        chosen |= {each.server.name for each in others} - finished
    candidates = _timed_candidates(plan, trial) if finished else set()
    if experiment.baseline in chosen:
        chosen |= finished & candidates
    elif chosen & candidates:
        chosen |= finished & {experiment.baseline}
    return [each for each in members if each.server.name in chosen]


def _timed_candidates(plan: Plan, trial: Trial) -> set[str]:
    experiment = trial.experiment
    study = plan.study_of(experiment)
    can_settle = experiment.repeats >= MIN_TRIALS and not kind_of(experiment).measurement.is_check
    return set(study.candidates) if can_settle and primary_metric(study).is_timed else set()
