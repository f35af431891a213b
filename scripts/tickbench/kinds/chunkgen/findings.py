"""The pairs of worlds that were compared, and the verdicts that follow from them."""

from collections import defaultdict

from pydantic import BaseModel, Field

from tickbench.worlds import noise
from tickbench.worlds.comparison import Comparison, Measure

FORMAT = 1


class Pair(BaseModel):
    trial_a: str
    trial_b: str
    file: str
    """The name of the file with its comparison, in the folder of pairs."""
    comparison: Comparison = Field(exclude=True)


class Side(BaseModel):
    """One server's worlds."""

    server: str
    worlds: int
    own_pairs: list[Pair]
    baseline_pairs: list[Pair] | None
    """Its worlds paired with the baseline's as A. None for the baseline, and for another game."""

    def differences(self, measure: Measure) -> list[list[float]]:
        """The share of blocks in which each of its worlds differs from each of the baseline's."""
        by_world = defaultdict(list)
        for pair in self.baseline_pairs or []:
            by_world[pair.trial_b].append(pair.comparison.share(measure))
        return list(by_world.values())


class Group(BaseModel):
    """The worlds of one config of an experiment, on one host."""

    experiment: str
    config: str
    host: str
    reach: int
    floor: float
    baseline: Side
    others: list[Side]

    def limit(self, measure: Measure) -> float | None:
        return noise.limit_of(shares(self.baseline.own_pairs, measure), self.floor)

    def verdict(self, side: Side, measure: Measure) -> noise.Verdict:
        return noise.judge(side.differences(measure), self.limit(measure))


class Findings(BaseModel):
    format: int = FORMAT
    groups: list[Group] = Field(default_factory=list)
    problems: dict[str, list[str]] = Field(default_factory=dict)
    """Why worlds could not be compared, by experiment."""


def shares(pairs: list[Pair], measure: Measure) -> list[float]:
    return [pair.comparison.share(measure) for pair in pairs]
