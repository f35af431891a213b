"""Where each search stands, replayed from its outcomes. Nothing else is stored."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from tickbench.kinds.capacity.bracket import Bracket, find_bracket
from tickbench.kinds.capacity.fit import LEAST_NEAR, narrow_by_fit
from tickbench.kinds.capacity.params import CapacityParams
from tickbench.kinds.study import Study, seconds_spent
from tickbench.statistics.crossing import LEAST_POINTS, Crossing, crossing_of
from tickbench.statistics.sequential import MAX_ROUNDS
from tickbench.trials.outcome import Outcome
from tickbench.trials.trial import LONG_RUN, Trial


@dataclass
class Sizing:
    study: Study
    config: str
    server: str
    params: CapacityParams
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    """The probes' outcomes by trial, in the order in which they were asked for."""
    bracket: Bracket | None = None
    """The sizes around the limit. None while it waits, or where no probe could be judged."""
    waits_for: Trial | None = None
    is_out_of_time: bool = False
    estimate: Crossing | None = None
    """Where the p95 tick reaches the budget, if that is what sets the limit."""
    young: "Sizing | None" = None
    """The search by short probes, if its answer did not hold and this one uses long runs."""
    long_run: Outcome | None = None
    """The long run that bore its answer out."""

    @property
    def probes(self) -> list[Outcome]:
        """The outcomes of all its probes and long runs, in order."""
        before = self.young.probes if self.young else []
        return [*before, *self.outcomes.values(), *filter(None, [self.long_run])]

    @property
    def least_held(self) -> int | None:
        """The low end of its answer."""
        span = self.estimate and self.estimate.interval
        return round(span[0]) if span else self.bracket.holds if self.bracket else None


class _NoAnswer(Exception):
    pass


def searches_of(study: Study) -> list[Sizing]:
    """One search for each server and matrix point, from the outcomes on one site."""
    experiment = study.experiment
    return [_replay(study, c, server) for c in experiment.ladders for server in experiment.servers]


def next_probes(study: Study) -> Iterator[Trial]:
    """The probes so far, and the next one of each search."""
    for search in searches_of(study):
        yield from (outcome.trial for outcome in search.probes)
        yield from filter(None, [search.waits_for])


def holds(outcome: Outcome) -> bool:
    figures = outcome.assessment.figures
    return outcome.status == "ok" and bool(figures["within_budget"] > figures["bots_gave_out"])


def _replay(study: Study, config: str, server: str) -> Sizing:
    """Short probes find a size. If a long run does not hold it, long runs search below it."""
    experiment = study.experiment
    rungs = {
        label: CapacityParams.model_validate(experiment.configs[label])
        for label in experiment.ladders[config]
    }
    labels = {params.size: label for label, params in rungs.items()}
    young = Sizing(study, config, server, next(iter(rungs.values())))
    _search(young, labels, young.params.first_size)
    if not experiment.long_run or not (held := young.least_held):
        return young
    long_labels = {size: label + LONG_RUN for size, label in labels.items() if size <= held}
    size = max(long_labels, default=min(labels))
    long_labels |= {size: labels[size] + LONG_RUN}
    outcome = study.outcome_of(study.trial(server, long_labels[size], 1))
    if outcome and holds(outcome):
        return replace(young, long_run=outcome)
    aged = Sizing(study, config, server, young.params, young=young)
    _search(aged, long_labels, size)
    return aged


def _search(search: Sizing, labels: dict[int, str], first: int) -> None:
    study, params, sizes = search.study, search.params, list(labels)

    def probe(size: int, repeat: int) -> Outcome:
        trial = study.trial(search.server, labels[size], repeat)
        if trial.id not in search.outcomes and _is_time_spent(search):
            search.is_out_of_time = True
            raise _NoAnswer
        if not (outcome := study.outcome_of(trial)):
            search.waits_for = trial
            raise _NoAnswer
        search.outcomes[trial.id] = outcome
        # With no size that works, a failure says nothing about size.
        if outcome.status != "ok" and not any(map(holds, search.probes)):
            raise _NoAnswer
        return outcome

    def tick(size: int, repeat: int) -> float | None:
        return _deciding_tick(probe(size, repeat), params)

    repeats, least_near = (
        (1, LEAST_POINTS) if search.young else (study.experiment.repeats, LEAST_NEAR)
    )
    with contextlib.suppress(_NoAnswer):
        if study.experiment.minutes and narrow_by_fit(
            sizes, first, params.budget_ms, params.precision, tick, least_near
        ):
            search.bracket = _bracket_so_far(search)
        else:
            search.bracket = find_bracket(sizes, first, repeats, lambda *at: holds(probe(*at)))
    if search.is_out_of_time:
        search.bracket = _bracket_so_far(search)
    search.estimate = _estimate(search) if search.bracket else None


def size_of(outcome: Outcome) -> int:
    return CapacityParams.model_validate(outcome.trial.params).size


def _is_time_spent(search: Sizing) -> bool:
    """Whether a search has spent its equal share of the experiment's minutes."""
    experiment, probes = search.study.experiment, search.outcomes.values()
    if not experiment.minutes or not probes:
        return False
    share = 60 * experiment.minutes / len(experiment.ladders) / len(experiment.servers)
    spent, one_more = seconds_spent(probes), seconds_spent(probes) / len(probes)
    if search.young:  # the first long run comes on top of the minutes
        spent += seconds_spent(search.young.probes) - one_more
    return spent + one_more > share or len(probes) >= MAX_ROUNDS


def _deciding_tick(outcome: Outcome, params: CapacityParams) -> float | None:
    tick = outcome.assessment.figures.get("mspt_p95") if outcome.status == "ok" else None
    return tick if tick and holds(outcome) == (tick <= params.budget_ms) else None


def _bracket_so_far(search: Sizing) -> Bracket:
    held, failed = (
        {size_of(each) for each in search.outcomes.values() if holds(each) == answer}
        for answer in (True, False)
    )
    always = max((size for size in held if size < min(failed, default=math.inf)), default=None)
    never = min((size for size in failed if size > max(held, default=0)), default=None)
    return Bracket(always, never)


def _estimate(search: Sizing) -> Crossing | None:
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
