"""What the censuses of trials show: holders, waste and leaks."""

import itertools
from collections.abc import Iterator
from functools import cached_property

from tickbench.analysis.results import Results
from tickbench.heap.census import Census
from tickbench.heap.leaks import Leak, Stretch, leaks_in
from tickbench.kinds.study import Study
from tickbench.trials.censuses import CENSUSES, Censuses, censuses_in
from tickbench.trials.evidence import EvidenceError
from tickbench.trials.outcome import Outcome

_TRIAL: dict[str, type] = {"experiment": str, "server": str, "config": str, "repeat": int}
_WHO: dict[str, type] = {"addon": str, "holder": str}
HEAP_COLUMNS: dict[str, dict[str, type]] = {
    "holders": _TRIAL | _WHO | {"retained_bytes": int, "own_bytes": int},
    "waste": _TRIAL | _WHO | {"pattern": str, "objects": int, "bytes": int},
    "leaks": {"experiment": str, "server": str, **_WHO}
    | {"mib_per_hour": float, "mib_per_join": float, **_TRIAL},
}


class Heap:
    """The censuses of one trial."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome, self.evidence = outcome, outcome.evidence()
        try:
            self.censuses = censuses_in(self.evidence)
        except EvidenceError:  # only a failed attempt gets this far
            self.censuses = Censuses(failure="no-dump")

    @property
    def last(self) -> Census | None:
        taken = self.censuses.on("out-of-memory") or self.censuses.on("asked")
        return taken[-1].census if taken else None

    @cached_property
    def leaks(self) -> list[Leak] | None:
        """None where they were not looked for."""
        if len(taken := self.censuses.on("asked")) != 3:
            return None
        joins = [event["time"] for event in self.evidence.bot_events("joined")]
        spans = ((a.span[1], b.span[0], b.span[1]) for a, b in itertools.pairwise(taken))
        stretches = (
            Stretch(end - start, sum(start < time <= dumped for time in joins))
            for start, end, dumped in spans
        )
        return leaks_in([each.census for each in taken], *stretches)


def heaps_of(study: Study) -> list[Heap]:
    return [
        Heap(outcome)
        for outcome in study.outcomes
        if outcome.status != "invalid"
        and outcome.attempt.record
        and (outcome.attempt.folder / CENSUSES).exists()
    ]


def heap_rows(results: Results, table: str) -> Iterator[dict[str, object]]:
    for heap in (heap for study in results.studies.values() for heap in heaps_of(study)):
        trial = heap.outcome.trial
        values = trial.experiment.name, trial.server.name, trial.config, trial.repeat
        keys = dict[str, object](zip(_TRIAL, values, strict=True))
        if table == "leaks":
            yield from (keys | leak._asdict() for leak in heap.leaks or [])
        elif census := heap.last:
            yield from (keys | part.model_dump() for part in getattr(census, table))
