"""Where each search stands, replayed from its outcomes. Nothing else is stored."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from tickbench.kinds.capacity.bracket import Bracket, find_bracket
from tickbench.kinds.capacity.fit import narrow_by_fit
from tickbench.kinds.capacity.params import CapacityParams
from tickbench.kinds.study import Study, seconds_spent
from tickbench.statistics.crossing import Crossing, crossing_of
from tickbench.statistics.sequential import MAX_ROUNDS
from tickbench.trials.outcome import Outcome
from tickbench.trials.trial import Trial


@dataclass
class Search:
    study: Study
    config: str
    server: str
    params: CapacityParams
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    """By trial, in the order in which it asked."""
    bracket: Bracket | None = None
    """None while it waits, or where no probe could be judged."""
    waits_for: Trial | None = None
    is_out_of_time: bool = False
    estimate: Crossing | None = None
    """Where the p95 tick reaches the budget, if that is what sets the limit."""


class _NoAnswer(Exception):
    pass


def searches_of(study: Study) -> list[Search]:
    """For a study of one site."""
    experiment = study.experiment
    return [_replay(study, c, server) for c in experiment.ladders for server in experiment.servers]


def next_probes(study: Study) -> Iterator[Trial]:
    """The probes so far, and the next one of each search."""
    for search in searches_of(study):
        yield from (outcome.trial for outcome in search.outcomes.values())
        yield from filter(None, [search.waits_for])


def holds(outcome: Outcome) -> bool:
    figures = outcome.assessment.figures
    return outcome.status == "ok" and bool(figures["within_budget"] > figures["bots_gave_out"])


def _replay(study: Study, config: str, server: str) -> Search:
    experiment = study.experiment
    rungs = {
        label: CapacityParams.model_validate(experiment.configs[label])
        for label in experiment.ladders[config]
    }
    labels = {params.size: label for label, params in rungs.items()}
    search = Search(study, config, server, next(iter(rungs.values())))

    def probe(size: int, repeat: int) -> Outcome:
        trial = study.trial(server, labels[size], repeat)
        if trial.id not in search.outcomes and _is_time_spent(search):
            search.is_out_of_time = True
            raise _NoAnswer
        if not (outcome := study.outcome_of(trial)):
            search.waits_for = trial
            raise _NoAnswer
        search.outcomes[trial.id] = outcome
        # With no size that works, a failure says nothing about size.
        if outcome.status != "ok" and not any(map(holds, search.outcomes.values())):
            raise _NoAnswer
        return outcome

    params, sizes = search.params, list(labels)
    with contextlib.suppress(_NoAnswer):
        if experiment.minutes and narrow_by_fit(
            sizes,
            params.first_size,
            params.budget_ms,
            params.precision,
            lambda size, repeat: _deciding_tick(probe(size, repeat), params),
        ):
            search.bracket = _bracket_so_far(search)
        else:
            search.bracket = find_bracket(
                sizes, params.first_size, experiment.repeats, lambda *at: holds(probe(*at))
            )
    if search.is_out_of_time:
        search.bracket = _bracket_so_far(search)
    search.estimate = _estimate(search) if search.bracket else None
    return search


def size_of(outcome: Outcome) -> int:
    return CapacityParams.model_validate(outcome.trial.params).size


def _is_time_spent(search: Search) -> bool:
    """The searches of an experiment share its minutes equally."""
    experiment, probes = search.study.experiment, search.outcomes.values()
    if not experiment.minutes or not probes:
        return False
    share = 60 * experiment.minutes / len(experiment.ladders) / len(experiment.servers)
    return seconds_spent(probes) * (1 + 1 / len(probes)) > share or len(probes) >= MAX_ROUNDS


def _deciding_tick(outcome: Outcome, params: CapacityParams) -> float | None:
    tick = outcome.assessment.figures.get("mspt_p95") if outcome.status == "ok" else None
    return tick if tick and holds(outcome) == (tick <= params.budget_ms) else None


def _bracket_so_far(search: Search) -> Bracket:
    held, failed = (
        {size_of(each) for each in search.outcomes.values() if holds(each) == answer}
        for answer in (True, False)
    )
    always = max((size for size in held if size < min(failed, default=math.inf)), default=None)
    never = min((size for size in failed if size > max(held, default=0)), default=None)
    return Bracket(always, never)


def _estimate(search: Search) -> Crossing | None:
    params, outcomes = search.params, search.outcomes.values()
    probes = [(size_of(each), _deciding_tick(each, params)) for each in outcomes]
    ticks = [tick for _, tick in probes if tick]
    if not ticks or not min(ticks) <= params.budget_ms < max(ticks):
        return None
    found = crossing_of([size for size, tick in probes if tick], ticks, params.budget_ms)
    if not found or len({each.host for each in outcomes}) > 1:
        return None
    # Kicks, a low tick rate or the bots may set a lower limit than the tick time does.
    odd = [size for size, tick in probes if not tick and size <= found.size]
    return found if len(odd) < 2 else None
