"""A trial, and the experiment that it belongs to, as a plan stores them."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, InstanceOf

from tickbench.base import paths
from tickbench.base.settings import Line, Name, Scalar, Settings
from tickbench.base.words import setting_in_words
from tickbench.servers.server import Server
from tickbench.trials.assessment import Metric
from tickbench.trials.store import Store

# These name folders, and a stored plan may come from anyone.
_Label = Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
LONG_RUN = "_long-run"
"""Ends the config's label in the name of a long run."""


class PublishedRuns(Settings):
    """One row of figures from elsewhere."""

    server: Line
    """The server of this experiment that they stand beside."""
    where: dict[str, Scalar] = Field(default_factory=dict)
    """The matrix values that they belong to. By default, every config."""
    figures: dict[str, list[float]]
    """Each run's value, by the name of our column in `trials.csv`."""


class Published(Settings):
    """Figures from elsewhere, to show beside your own. They enter no verdict."""

    credit: Line
    """Who measured them, and on what."""
    note: Line = ""
    """What a reader should know before comparing."""
    runs: list[PublishedRuns]
    """The published figures, by server."""


class OwnKind(BaseModel):
    """Where a user's kind is, and enough of it to show its results where it is not."""

    folder: Path | None
    """The folder of the config file that names the kind."""
    figures: tuple[str, ...]
    primary: Metric
    shown: tuple[Metric, ...]
    is_check: bool
    may_object: bool
    is_at_hand: bool = Field(True, exclude=True)


class Experiment(BaseModel):
    name: Name
    kind: str
    own_kind: OwnKind | None = None
    servers: list[_Label]
    baseline: str
    repeats: int
    minutes: float | None = None
    """With `repeats: auto`, the time that its trials may take."""
    metric: Metric | None = None
    """The figure that decides, where the config chooses it."""
    axes: list[str]
    configs: dict[_Label, dict[str, Any]]
    """The parameters of each config, by its label."""
    is_steady: bool = False
    """Whether its servers and its load are known not to wait, freeze or age."""
    long_run_seconds: float = 0
    """How old a server is when the window of its long run opens. 0 if there are no long runs."""
    long_run: dict[_Label, bool | int | float] = Field(default_factory=dict)
    """The parameters in which a long run differs from its config."""
    digests: dict[str, dict[str, _Label]]
    """The digest of each trial's identity, by config and then by server."""
    is_open: bool = False
    """Whether its trials are chosen as the evidence comes in."""
    has_verdicts: bool = True
    """Whether its servers are judged against the baseline."""
    ladders: dict[str, list[str]] = Field(default_factory=dict)
    """The configs that a search of sizes chooses from, smallest first, by matrix point."""
    world_trial: str | None = None
    """The trial whose world every trial of this experiment starts from."""
    checked_by: list[str] = Field(default_factory=list)
    twin: str | None = None
    """The baseline under a second name, whose difference from it is the noise floor."""
    published: Published | None = None
    store: InstanceOf[Store] = Field(Store(), exclude=True)

    def describe(self, config: str, without: str = "") -> str:
        axes, params = (axis for axis in self.axes if axis != without), self.params_of(config)
        return ", ".join(setting_in_words(axis, params.get(axis)) for axis in axes)

    def params_of(self, config: str) -> dict[str, Any]:
        if config in self.configs:
            return self.configs[config]
        return self.configs[config.removesuffix(LONG_RUN)] | self.long_run

    @property
    def labels(self) -> list[str]:
        """The labels of its long runs, and then of its configs."""
        return [*(label + LONG_RUN for label in self.configs if self.long_run), *self.configs]


@dataclass(frozen=True)
class Trial:
    experiment: Experiment
    server: Server
    config: str
    repeat: int
    other_digest: str | None = None
    """The digest of a trial that an earlier config or method left in the same cell."""

    @property
    def cell(self) -> str:
        """The experiment, server and config, which its repeats have in common."""
        return f"{self.experiment.name}/{self.server.name}/{self.config}"

    @property
    def digest(self) -> str:
        return self.other_digest or self.experiment.digests[self.config][self.server.name]

    @cached_property
    def id(self) -> str:
        return f"{self.cell}/r{self.repeat}-{self.digest}"

    @property
    def params(self) -> dict[str, Any]:
        return self.experiment.params_of(self.config)

    @property
    def is_long_run(self) -> bool:
        return self.config not in self.experiment.configs

    @cached_property
    def folder(self) -> Path:
        return self.experiment.store.root / f"{paths.TRIALS.name}/{self.id}"

    @cached_property
    def marker(self) -> Path:
        """Snakemake's target. It holds nothing, since Snakemake may delete it."""
        return paths.TRIALS / self.id / "done"


def stored_in_cell(experiment: Experiment, server: Server, config: str) -> list[Trial]:
    """Every trial that has a folder there, of whatever digest."""
    cell = experiment.store.root / f"{paths.TRIALS.name}/{experiment.name}/{server.name}/{config}"
    entries = cell.iterdir() if cell.is_dir() else ()
    names = (re.fullmatch(r"r(\d+)-(\w+)", entry.name) for entry in entries)
    found = sorted((int(name[1]), name[2]) for name in names if name)
    return [Trial(experiment, server, config, repeat, digest) for repeat, digest in found]
