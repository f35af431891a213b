"""Where each search stands, worked out from the trials on disk. Nothing else is stored."""

import contextlib
from collections.abc import Container
from dataclasses import dataclass, field

from tickbench.analysis.reduce import Outcome, reduce_attempt
from tickbench.kinds.capacity.bracket import Bracket, find_bracket
from tickbench.kinds.capacity.params import CapacityParams
from tickbench.planning.plan import Experiment, Plan, Probe, Trial
from tickbench.trials.attempts import attempts_at, is_retry_requested


@dataclass
class Search:
    experiment: Experiment
    config: str
    server: str
    params: CapacityParams
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    """By trial, in the order in which it asked."""
    bracket: Bracket | None = None
    """None while it waits, or where no probe could be judged."""
    waits_for: Trial | None = None


class _NoAnswer(Exception):
    pass


def searches_of(plan: Plan, tried: Container[str] = ()) -> list[Search]:
    """A failed probe is pending. Once `tried` again, the search goes on below it."""
    return [
        _replay(plan, experiment, config, server, tried)
        for experiment in plan.experiments
        for config in experiment.ladders
        for server in experiment.servers
    ]


def with_probes(plan: Plan, tried: Container[str] = ()) -> Plan:
    """The plan with the probes so far, and the next one of each search."""
    asked = [
        trial
        for search in searches_of(plan, tried)
        for trial in (*(outcome.trial for outcome in search.outcomes.values()), search.waits_for)
        if trial
    ]
    probes = [Probe(t.experiment.name, t.server.name, t.config, t.repeat) for t in asked]
    return Plan(**{key: getattr(plan, key) for key in Plan.model_fields} | {"probes": probes})


def holds(outcome: Outcome) -> bool:
    figures = outcome.assessment.figures
    return outcome.status == "ok" and bool(figures["within_budget"] > figures["bots_gave_out"])


def _replay(
    plan: Plan, experiment: Experiment, config: str, server: str, tried: Container[str]
) -> Search:
    rungs = {
        label: CapacityParams.model_validate(experiment.configs[label])
        for label in experiment.ladders[config]
    }
    labels = {params.size: label for label, params in rungs.items()}
    search = Search(experiment, config, server, next(iter(rungs.values())))

    def ask(size: int, repeat: int) -> bool:
        trial = Trial(experiment, plan.servers[server], labels[size], repeat)
        attempts = attempts_at(trial)
        if (
            not attempts
            or is_retry_requested(trial)
            or (attempts[-1].failure and trial.id not in tried)
        ):
            search.waits_for = trial
            raise _NoAnswer
        outcome = search.outcomes[trial.id] = reduce_attempt(trial, attempts[-1], plan.checks)
        # With no size that works, a failure says nothing about size.
        has_held = any(map(holds, search.outcomes.values()))
        if outcome.status != "ok" and not has_held:
            raise _NoAnswer
        return holds(outcome)

    with contextlib.suppress(_NoAnswer):
        search.bracket = find_bracket(
            list(labels), search.params.first_size, experiment.repeats, ask
        )
    return search
