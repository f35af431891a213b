"""The plan: every trial that a config asks for, in the order in which they run."""

from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, Field, InstanceOf

from tickbench.kinds.study import Study
from tickbench.planning.models import KernelSettings
from tickbench.planning.sources import Sources
from tickbench.profiling.rules import Profiling
from tickbench.servers.downloads.requests import Apis
from tickbench.servers.refusals import warnings_about
from tickbench.servers.server import Server
from tickbench.trials.outcome import Outcome
from tickbench.trials.settings import Checks, Limits
from tickbench.trials.store import Store
from tickbench.trials.trial import LONG_RUN, Experiment, Trial


class AskedTrial(NamedTuple):
    """A trial that an open experiment has asked for."""

    experiment: str
    server: str
    config: str
    repeat: int


class KernelWorld(BaseModel):
    """What the storage benchmark reads: a trial's world, or the user's region folder."""

    name: str
    digest: str
    trial: str | None = None
    regions: Path | None = None


class Benchmark(BaseModel):
    name: str
    sizes: str
    world: KernelWorld | None


class Plan(BaseModel):
    sources: Sources
    checks: Checks
    limits: Limits
    servers: dict[str, Server]
    experiments: list[Experiment]
    kernels: list[KernelSettings]
    probes: list[AskedTrial] = Field(default_factory=list)
    kernel_worlds: dict[str, KernelWorld] = Field(default_factory=dict)
    """The world of each `kernels` entry, by the entry's name."""
    benchmarks: dict[str, Benchmark] = Field(default_factory=dict)
    """The kernel benchmarks, by the stems of their files."""
    profiling: Profiling = Profiling()
    apis: Apis = Apis()
    left_out: list[str] = Field(default_factory=list)
    """What this machine cannot run, and why."""
    only: list[str] | None = None
    """The entries that may run, where `--only` chose them. The others are only reported."""
    store: InstanceOf[Store] = Field(Store(), exclude=True)

    def changed(self, **fields: Any) -> "Plan":
        """A plan with these fields changed. Unlike a copy, it lists its trials anew."""
        return Plan(**{key: getattr(self, key) for key in Plan.model_fields} | fields)

    def narrowed(self, names: Container[str]) -> "Plan":
        """A plan with only these entries of `experiments`."""
        experiments = [each for each in self.experiments if each.name in names]
        used = {name for each in experiments for name in each.servers}
        plan = self.changed(
            servers={name: server for name, server in self.servers.items() if name in used},
            experiments=experiments,
            kernels=[each for each in self.kernels if each.name in names],
            kernel_worlds={name: it for name, it in self.kernel_worlds.items() if name in names},
            probes=[probe for probe in self.probes if probe.experiment in names],
        )
        asked = list(plan.asked_benchmarks())
        plan.benchmarks = {stem: it for stem, it in self.benchmarks.items() if it in asked}
        return plan

    @property
    def chosen(self) -> "Plan":
        """The part that may run."""
        return self if self.only is None else self._narrowed_to_only

    @cached_property
    def _narrowed_to_only(self) -> "Plan":
        return self.narrowed(self.only or ())

    def study_of(self, experiment: Experiment, outcomes: Iterable[Outcome] = ()) -> Study:
        return Study(experiment, self.servers, self.checks, list(outcomes))

    def asked_benchmarks(self) -> Iterator[Benchmark]:
        for entry in self.kernels:
            for name in entry.benchmarks:
                world = self.kernel_worlds[entry.name] if name == "storage" else None
                yield Benchmark(name=name, sizes=entry.sizes, world=world)

    @property
    def benchmark_files(self) -> dict[str, Path]:
        return {stem: benchmark_file(self.store, stem) for stem in self.benchmarks}

    def warnings(self) -> list[str]:
        own = [server for server in self.servers.values() if not server.variant]
        warnings = [each for server in own for each in warnings_about(server)]
        for experiment in self.experiments:
            servers = [self.servers[name] for name in experiment.servers]
            if len({each.reads_tick_bean for each in servers if each.type.tick_bean}) > 1:
                warnings.append(
                    f"In {experiment.name}, some tick times come from the game's bean, which "
                    "leaves out the work between ticks, so tick times get no verdict. Give all its "
                    "servers 'tick_source: bean'."
                )
        return warnings

    @cached_property
    def trials(self) -> dict[str, Trial]:
        """The trials by id, round by round.
        The servers' order rotates, so that drift hits all alike."""
        trials = []
        for experiment in self.experiments:
            trials += [
                Trial(experiment, self.servers[probe.server], probe.config, probe.repeat)
                for probe in self.probes
                if probe.experiment == experiment.name
            ]
            if experiment.long_run and not experiment.is_open:
                trials += [
                    Trial(experiment, self.servers[server], config + LONG_RUN, 1)
                    for config in experiment.configs
                    for server in experiment.servers
                ]
            for round_index in range(0 if experiment.is_open else experiment.repeats):
                trials += [
                    Trial(experiment, self.servers[server], config, round_index + 1)
                    for config in experiment.configs
                    for server in rotated(experiment.servers, round_index + 1)
                ]
        return {trial.id: trial for trial in trials}


def rotated(servers: list[str], repeat: int) -> list[str]:
    first = (repeat - 1) % len(servers)
    return servers[first:] + servers[:first]


def benchmark_file(store: Store, stem: str) -> Path:
    return store.root / "kernels" / f"{stem}.json"
