"""Where each search stands, replayed from its outcomes. Nothing else is stored."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from tickbench.kinds.capacity.bracket import Bracket, find_bracket
from tickbench.kinds.capacity.params import CapacityParams
from tickbench.kinds.study import Study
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

    def ask(size: int, repeat: int) -> bool:
        trial = study.trial(server, labels[size], repeat)
        if not (outcome := study.outcome_of(trial)):
            search.waits_for = trial
            raise _NoAnswer
        search.outcomes[trial.id] = outcome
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
