"""The plan: every trial that a config asks for, in the order in which they run."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from tickbench.base import paths
from tickbench.planning.models import Checks, KernelSettings, Limits, Published
from tickbench.planning.sources import Sources
from tickbench.profiling.rules import Profiling
from tickbench.servers.downloads.requests import Apis
from tickbench.servers.server import Server

_RUN_FILE = paths.RESULTS / "run.json"


class Experiment(BaseModel):
    name: str
    kind: str
    servers: list[str]
    baseline: str
    repeats: int
    axes: list[str]
    configs: dict[str, dict[str, Any]]
    """The parameters of each config, by its label."""
    digests: dict[str, dict[str, str]]
    """Of what is measured, by config and then by server."""
    ladders: dict[str, list[str]] = Field(default_factory=dict)
    """For a search: the configs that it chooses from, smallest first, by matrix point."""
    world_trial: str | None = None
    """The trial whose world every trial of this experiment starts from."""
    checked_by: list[str] = Field(default_factory=list)
    twin: str | None = None
    """The baseline under a second name, whose difference from it is the noise floor."""
    published: Published | None = None

    @property
    def is_profiled(self) -> bool:
        return any(params.get("profile") for params in self.configs.values())

    def describe(self, config: str, without: str = "") -> str:
        axes = (axis for axis in self.axes if axis != without)
        return ", ".join(f"{axis} {self.configs[config][axis]}" for axis in axes)


class Probe(NamedTuple):
    """A trial that a search has asked for."""

    experiment: str
    server: str
    config: str
    repeat: int


@dataclass(frozen=True)
class Trial:
    experiment: Experiment
    server: Server
    config: str
    repeat: int

    @property
    def cell(self) -> str:
        """What the repeats have in common."""
        return f"{self.experiment.name}/{self.server.name}/{self.config}"

    @property
    def digest(self) -> str:
        return self.experiment.digests[self.config][self.server.name]

    @cached_property
    def id(self) -> str:
        return f"{self.cell}/r{self.repeat}-{self.digest}"

    @property
    def params(self) -> dict[str, Any]:
        return self.experiment.configs[self.config]

    @cached_property
    def folder(self) -> Path:
        return paths.TRIALS / self.id

    @cached_property
    def marker(self) -> Path:
        """Snakemake's target. It holds nothing, since Snakemake may delete it."""
        return self.folder / "done"


class KernelWorld(BaseModel):
    """What the storage benchmark reads: a trial's world, or the user's region folder."""

    name: str
    digest: str
    trial: str | None = None
    regions: Path | None = None


class Plan(BaseModel):
    sources: Sources
    checks: Checks
    limits: Limits
    servers: dict[str, Server]
    experiments: list[Experiment]
    kernels: list[KernelSettings]
    probes: list[Probe] = Field(default_factory=list)
    kernel_worlds: dict[str, KernelWorld] = Field(default_factory=dict)
    """By the name of the `kernels` entry."""
    profiling: Profiling = Profiling()
    apis: Apis = Apis()
    left_out: list[str] = Field(default_factory=list)
    """What this machine cannot run, and why."""

    def caveat_of(self, experiment: Experiment) -> str:
        caveats = dict.fromkeys(self.servers[server].type.caveat for server in experiment.servers)
        return " ".join(filter(None, caveats))

    def warnings(self) -> list[str]:
        return [
            f"{name} runs on a copy of your server folder. Its plugins keep their settings, and "
            "may reach your real databases and services."
            for name, server in self.servers.items()
            if server.settings.folder
        ]

    @cached_property
    def trials(self) -> dict[str, Trial]:
        """Round by round, with the servers' order rotating, so that drift hits all alike."""
        trials = []
        for experiment in self.experiments:
            trials += [
                Trial(experiment, self.servers[probe.server], probe.config, probe.repeat)
                for probe in self.probes
                if probe.experiment == experiment.name
            ]
            for round_index in range(0 if experiment.ladders else experiment.repeats):
                turn = round_index % len(experiment.servers)
                order = experiment.servers[turn:] + experiment.servers[:turn]
                trials += [
                    Trial(experiment, self.servers[server], config, round_index + 1)
                    for config in experiment.configs
                    for server in order
                ]
        return {trial.id: trial for trial in trials}


class Run(BaseModel):
    """One start of the workflow. Its jobs read this, so editing the config meanwhile is safe."""

    format: int = 1
    id: str
    plan: Plan

    def save(self) -> None:
        paths.write_atomically(_RUN_FILE, self.model_dump_json(by_alias=True))

    @classmethod
    def current(cls) -> "Run":
        return cls.model_validate_json(_RUN_FILE.read_bytes())


def last_sources() -> Sources:
    """The config of the last real run in this folder, or else the default one."""

    class OnlySources(BaseModel):
        sources: Sources

    class AnyRelease(BaseModel):
        plan: OnlySources

    if not _RUN_FILE.exists():
        return Sources()
    return AnyRelease.model_validate_json(_RUN_FILE.read_bytes()).plan.sources
