"""An experiment with the evidence so far: what a kind sees when it looks across trials."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from tickbench.servers.server import Server
from tickbench.trials.attempts import Record
from tickbench.trials.outcome import Outcome
from tickbench.trials.settings import Checks
from tickbench.trials.trial import Experiment, Trial

if TYPE_CHECKING:
    import polars as pl

_SECONDS_BEFORE_A_TRIAL = 4  # Snakemake's, and the start of the job


def seconds_spent(outcomes: Iterable[Outcome]) -> float:
    return seconds_of_records(filter(None, (outcome.attempt.record for outcome in outcomes)))


def seconds_of_records(records: Iterable[Record]) -> float:
    """The seconds that these attempts took. Those that ran together count once."""
    return seconds_within(record.span for record in records if record.ended)


def seconds_within(spans: Iterable[tuple[float, float]]) -> float:
    """The seconds that attempts with these starts and ends took. An overlap counts once."""
    total = reached = 0.0
    for start, end in sorted((start - _SECONDS_BEFORE_A_TRIAL, end) for start, end in spans):
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total


@dataclass(frozen=True)
class Study:
    experiment: Experiment
    servers: Mapping[str, Server]
    checks: Checks
    outcomes: list[Outcome]
    """The outcomes that count: for each trial, the last on each host or cluster."""

    @property
    def valid(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.status == "ok"]

    @property
    def given_servers(self) -> list[str]:
        """The servers that the config names, without those that a search derived."""
        return [name for name in self.experiment.servers if not self.servers[name].variant]

    @property
    def candidates(self) -> list[str]:
        """The servers that get a verdict against the baseline."""
        others = (name for name in self.given_servers if name != self.experiment.baseline)
        has_verdicts = self.experiment.has_verdicts and not self.experiment.ladders
        return [*filter(self.is_same_game, others)] if has_verdicts else []

    @cached_property
    def frame(self) -> "pl.DataFrame":
        """A row for each valid trial: its host, server, config and repeat, and its figures."""
        import polars as pl  # slow to load, and no trial needs it

        keys = {"host": str, "server": str, "config": str, "repeat": int}
        figures = {name: float for each in self.valid for name in each.assessment.figures}
        rows = [
            each.assessment.figures
            | {"host": each.host, "server": each.trial.server.name}
            | {"config": each.trial.config, "repeat": each.trial.repeat}
            for each in self.valid
        ]
        return pl.DataFrame(rows, schema=keys | figures)

    @property
    def caveat(self) -> str:
        caveats = (self.servers[server].type.caveat for server in self.experiment.servers)
        return " ".join(filter(None, dict.fromkeys(caveats)))

    @property
    def hosts(self) -> str:
        return " and ".join(filter(None, self.by_host()))

    def is_same_game(self, server: str) -> bool:
        return self.servers[server].type.game == self.servers[self.experiment.baseline].type.game

    def trial(self, server: str, config: str, repeat: int) -> Trial:
        return Trial(self.experiment, self.servers[server], config, repeat)

    def outcome_of(self, trial: Trial) -> Outcome | None:
        """A trial's outcome, if it has one. The study must be of one host or site."""
        return self._by_trial.get(trial.id)

    def by_host(self) -> dict[str, "Study"]:
        return self._split(lambda outcome: outcome.host)

    def by_site(self) -> dict[str, "Study"]:
        """Splits the study as `by_host` does, but keeps all nodes of a cluster together."""
        return self._split(lambda outcome: outcome.attempt.site)

    @cached_property
    def _by_trial(self) -> dict[str, Outcome]:
        return {outcome.trial.id: outcome for outcome in self.outcomes}

    def _split(self, place_of: Callable[[Outcome], str | None]) -> dict[str, "Study"]:
        places = dict.fromkeys(filter(None, map(place_of, self.outcomes)))
        return {
            place: replace(self, outcomes=[o for o in self.outcomes if place_of(o) == place])
            for place in places or [""]
        }
