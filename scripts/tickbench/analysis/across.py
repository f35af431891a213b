"""Two results folders, side by side."""

from collections.abc import Iterator
from dataclasses import dataclass

from tickbench.analysis.cells import Cell, cells_of, primary_metric
from tickbench.analysis.comparison import Comparison
from tickbench.analysis.results import Results
from tickbench.analysis.verdicts import compare
from tickbench.kinds.registry import kind_of
from tickbench.planning.identity import stored_identity
from tickbench.statistics.ratio import Ratio, ratio_of
from tickbench.trials.assessment import Metric
from tickbench.trials.attempts import Record

Key = tuple[str, str, str]
"""A cell's experiment, config and server."""


@dataclass(frozen=True)
class Match:
    """One server and config that both folders have measured."""

    a: Cell
    b: Cell
    metric: Metric

    @property
    def ratio(self) -> Ratio:
        """The ratio of B to A. They share no round, so its interval knows nothing of drift."""
        return ratio_of(self.b.values(self.metric.column), self.a.values(self.metric.column))

    @property
    def is_across_hosts(self) -> bool:
        return self.a.host != self.b.host

    @property
    def changes(self) -> list[str]:
        """How the two trials' identities differ, each as "heap: 1G, now 2G"."""
        a, b = (stored_identity(cell.valid[0].trial) for cell in (self.a, self.b))
        return b.changes_since(a) if a and b else []


class Side:
    """One results folder. Of several hosts, each cell is that of the one with the most trials."""

    def __init__(self, results: Results) -> None:
        self.results = results
        found = (cell for study in results.studies.values() for cell in cells_of(study))
        by_size = sorted(enumerate(found), key=lambda it: (len(it[1].valid), it[0]))
        best = {key_of(cell): (place, cell) for place, cell in by_size if cell.valid}
        self.cells = {key_of(cell): cell for _, cell in sorted(best.values(), key=lambda it: it[0])}

    @property
    def verdicts(self) -> dict[Key, Comparison]:
        studies = self.results.studies.values()
        found = (each for study in studies for each in compare(self.results, study))
        return {key_of(c.cell): c for c in found if c.cell == self.cells.get(key_of(c.cell))}

    @property
    def facts(self) -> dict[str, str]:
        """The hardware and the tools that this folder's trials ran on."""
        found: dict[str, dict[object, None]] = {}
        records = (each.attempt.record for cell in self.cells.values() for each in cell.valid)
        for record in filter(None, records):
            for name, value in _facts(record).items():
                found.setdefault(name, {})[value] = None
        return {name: ", ".join(map(str, values)) for name, values in found.items()}


def _facts(record: Record) -> dict[str, object]:
    host = record.host
    hardware = {"processor": host.processor, "logical cores": host.cores}
    return {"host": host.id, **hardware, "memory, GiB": host.memory_gib, "system": host.system} | {
        name: version for name, version in record.versions.items() if name != "build"
    }


def key_of(cell: Cell) -> Key:
    return cell.experiment.name, cell.config, cell.server


def matches(a: Side, b: Side) -> Iterator[Match]:
    for key in (key for key in a.cells if key in b.cells):
        one, other = a.cells[key], b.cells[key]
        metric = primary_metric(a.results.studies[one.experiment.name])
        has_both = one.values(metric.column) and other.values(metric.column)
        if has_both and not kind_of(one.experiment).measurement.is_check:
            yield Match(one, other, metric)
