"""Which two attempts make a round, and whether they may be set against each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tickbench.analysis.machine import was_the_same_machine
from tickbench.analysis.reduce import reduce_trial
from tickbench.trials.attempts import Record
from tickbench.trials.outcome import Outcome
from tickbench.trials.settings import Checks


@dataclass(frozen=True)
class Pair:
    own: Outcome
    baseline: Outcome

    @property
    def is_split(self) -> bool:
        """Whether its two sides were measured in different runs of the workflow."""
        return _record(self.own).run != _record(self.baseline).run

    @property
    def seconds_apart(self) -> float:
        return abs(_record(self.own).started - _record(self.baseline).started)

    def is_fair(self, checks: Checks) -> bool:
        return not self.is_split or was_the_same_machine(self.own, self.baseline, checks)


def pairs_of(own: Sequence[Outcome], baseline: Sequence[Outcome], checks: Checks) -> list[Pair]:
    """Pairs valid outcomes by round. Attempts of one run are preferred to the latest."""
    others = {(each.trial.repeat, each.host): each for each in baseline}
    latest = (Pair(o, others[key]) for o in own if (key := (o.trial.repeat, o.host)) in others)
    return [next(_of_one_run(pair, checks), pair) if pair.is_split else pair for pair in latest]


def _of_one_run(latest: Pair, checks: Checks) -> Iterator[Pair]:
    for own in _standing(latest.own, checks):
        pairs = (Pair(own, other) for other in _standing(latest.baseline, checks))
        yield from (pair for pair in pairs if not pair.is_split)


def _standing(latest: Outcome, checks: Checks) -> Iterator[Outcome]:
    """A trial's attempts that still count, newest first. A retry ends the list."""
    for outcome in reversed(reduce_trial(latest.trial, checks)):
        if outcome.host == latest.host and outcome.status != "failed":
            yield from [outcome] if outcome.status == "ok" else []
            if not _record(outcome).is_companion:
                return


def _record(outcome: Outcome) -> Record:
    assert outcome.attempt.record
    return outcome.attempt.record
