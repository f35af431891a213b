"""From a config to a plan. Everything that can be refused offline is refused here."""

import contextlib
import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from tickbench.base.document import Document, Place
from tickbench.base.errors import UserError, suggest
from tickbench.kinds.kind import Kind
from tickbench.kinds.registry import KINDS, kind_name
from tickbench.planning.amendments import amended_experiments
from tickbench.planning.benchmarks import benchmarks_here
from tickbench.planning.kernel_worlds import kernel_world
from tickbench.planning.matrix import expand
from tickbench.planning.models import AUTO, Config, ExperimentSettings, KernelSettings
from tickbench.planning.named_kinds import KERNELS, named_kind
from tickbench.planning.only import (
    Entry,
    as_last_planned,
    last_plan_of,
    needed_entries,
    partial_plan,
)
from tickbench.planning.own_files import missing_checkout, with_own_files
from tickbench.planning.pinning import require_eula, with_artifacts
from tickbench.planning.plan import Plan
from tickbench.planning.servers import read_servers
from tickbench.planning.sources import Sources
from tickbench.planning.variants import variants_of
from tickbench.servers.downloads.requests import Apis
from tickbench.servers.keys import refuse_unknown_keys
from tickbench.servers.server import Server
from tickbench.statistics.ratio import MIN_TRIALS
from tickbench.system.host import has_gpu
from tickbench.trials.trial import Experiment

MAX_TRIALS = 10_000


def make_plan(sources: Sources, *, for_real: bool = False) -> Plan:
    """Plans a config, offline unless `for_real`, which needs the EULA and resolves downloads.

    Open experiments have no trials in it yet: `analysis.next_trials` adds those.
    """
    planner = Planner(sources)
    planner.require_checkouts()
    return planner.for_real() if for_real else planner.offline


class Planner:
    """Plans a config. It finds every mistake before the EULA or the network is asked for."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._document = document = sources.read()
        self._config = config = document.validate(Config, document.data, ())
        self._defined = read_servers(document) if sources.only is None else {}
        _refuse_namesakes(document, ((("servers", name), name) for name in config.servers))
        amended = amended_experiments(document, config.experiments, config.amend)
        entries: list[tuple[Place, Entry]] = [
            (("experiments", index), _read_entry(document, index, entry))
            for index, entry in enumerate(amended)
        ]
        self._entries = entries
        if not entries:
            raise document.error(("experiments",), "there is nothing to run")
        _refuse_namesakes(document, (((*at, "name"), entry.name) for at, entry in entries))
        self._needed = needed_entries([entry for _, entry in entries], sources.only)
        self._excused: set[str] = set()
        """The entries that cannot be planned, and that this run can do without."""
        self._with_trials = [(at, it) for at, it in entries if isinstance(it, ExperimentSettings)]
        self._kinds: dict[str, Kind] = {}
        self._servers: dict[str, Server] = {}
        self._lacking_gpu: list[str] = []
        self.missing_checkouts: dict[str, UserError] = {}
        """The error of each server whose checkout is missing. A dry run does without them."""
        self._check_experiments()
        self._find_files()
        self.offline = self._assemble(None)

    def require_checkouts(self) -> None:
        for error in self.missing_checkouts.values():
            raise error

    def for_real(self) -> Plan:
        self.require_checkouts()
        running = [server for name, server in self._servers.items() if name in self._running]
        require_eula(running, self._config.accept_eula)
        plan = self._assemble(self._config.apis)
        refuse_unknown_keys(plan.chosen.servers.values())
        return plan

    @cached_property
    def _running(self) -> set[str]:
        needed = (entry for _, entry in self._with_trials if entry.name in self._needed)
        return {name for entry in needed for name in entry.servers}

    @contextlib.contextmanager
    def _planning(self, entry: Entry) -> Iterator[None]:
        try:
            yield
        except UserError:
            if entry.name in self._needed:
                raise
            self._excused.add(entry.name)

    def _sound(self) -> list[tuple[Place, ExperimentSettings]]:
        return [(at, entry) for at, entry in self._with_trials if entry.name not in self._excused]

    def _check_experiments(self) -> None:
        document, config, kinds = self._document, self._config, self._kinds
        for place, entry in self._with_trials:
            with self._planning(entry):
                kinds[entry.name] = named_kind(document, place, entry.kind)
        total, with_kinds = 0, [entry for _, entry in self._sound()]
        for place, entry in self._sound():
            with self._planning(entry):
                _check_server_names(document, place, entry, config.servers)
                _check_gates(document, place, entry, with_kinds, kinds)
            configs = math.prod(map(len, entry.matrix.values()))
            configs *= kinds[entry.name].search.trials_per_repeat
            repeats = entry.repeats_under(config.repeats)
            total += configs * len(entry.measured) * (MIN_TRIALS if repeats == AUTO else repeats)
            if total > MAX_TRIALS:
                raise document.error(place, f"makes {total:,} trials; the limit is {MAX_TRIALS:,}")

    def _find_files(self) -> None:
        for _, entry in self._sound():
            with self._planning(entry):
                if unread := [name for name in entry.servers if name not in self._defined]:
                    self._defined |= read_servers(self._document, unread)
                for name in entry.servers:
                    if name not in self._servers and name not in self._lacking_gpu:
                        self._add_server(self._defined[name])

    def _add_server(self, server: Server) -> None:
        if server.settings.needs_gpu and not has_gpu():
            self._lacking_gpu.append(server.name)
        elif server.name in self._running and (error := missing_checkout(self._document, server)):
            self.missing_checkouts[server.name] = error
            self._servers[server.name] = with_own_files(self._document, server, has_program=False)
        else:
            self._servers[server.name] = with_own_files(self._document, server)

    def _assemble(self, apis: Apis | None) -> Plan:
        document, config = self._document, self._config
        pinned = {
            name: with_artifacts(server, apis if name in self._running else None)
            for name, server in self._servers.items()
        }
        experiments: list[Experiment] = []
        for place, entry in self._with_trials:
            if entry.name not in self._excused:
                with self._planning(entry):
                    experiments += self._expanded(place, entry, pinned, experiments)
            if entry.name in self._excused and (last := self._last_plan):
                experiments += as_last_planned(last, entry.name, pinned)
        kernels, worlds = [], {}
        for place, bench in (
            (at, it) for at, it in self._entries if isinstance(it, KernelSettings)
        ):
            with self._planning(bench):
                if "storage" in bench.benchmarks:
                    worlds[bench.name] = kernel_world(document, place, bench, pinned, experiments)
            last = self._last_plan if bench.name in self._excused else None
            if last and bench in last.kernels:
                worlds[bench.name] = last.kernel_worlds[bench.name]
            if bench.name in worlds or bench.name not in self._excused:
                kernels.append(bench)
        plan = Plan(
            sources=self._sources,
            checks=config.checks,
            limits=config.limits,
            profiling=config.profiling,
            apis=config.apis,
            servers=pinned,
            experiments=experiments,
            kernels=kernels,
            kernel_worlds=worlds,
            left_out=[f"{name} needs a GPU, and none was found" for name in self._lacking_gpu],
        )
        plan = plan.changed(benchmarks=benchmarks_here(plan))
        if self._sources.only is None:
            return plan
        return partial_plan(plan, [it for _, it in self._entries], self._needed, self._excused)

    def _expanded(
        self,
        place: Place,
        entry: ExperimentSettings,
        pinned: dict[str, Server],
        earlier: list[Experiment],
    ) -> list[Experiment]:
        """Adds the servers that it derives to `pinned`. Empty if none of its servers can run."""
        if entry.twin and (baseline := pinned.get(entry.baseline_name)):
            pinned[entry.twin] = baseline.model_copy(update={"name": entry.twin})
        if not pinned.keys() & entry.servers:
            return []
        kind = self._kinds[entry.name]
        usual = kind.search.usual_repeats or self._config.repeats
        repeats = kind.search.repeats or entry.repeats_under(usual)
        derived = variants_of(self._document, place, entry, kind, pinned)
        pinned |= derived
        entry = entry.model_copy(update={"servers": [*entry.servers, *derived]})
        return [expand(self._document, place, entry, repeats, pinned, earlier)]

    @cached_property
    def _last_plan(self) -> Plan | None:
        return last_plan_of(self._sources)


def _read_entry(document: Document, index: int, entry: dict[str, Any]) -> Entry:
    place = ("experiments", index)
    name = kind_name(entry.get("kind"))
    if name == KERNELS:
        return document.validate(KernelSettings, entry, place)
    if isinstance(name, str) and (unknown := entry.keys() - ExperimentSettings.model_fields.keys()):
        for key in unknown & named_kind(document, place, name).params.model_fields.keys():
            raise document.error((*place, key), "belongs under 'params:' or 'matrix:'")
    return document.validate(ExperimentSettings, entry, place)


def _refuse_namesakes(document: Document, names: Iterable[tuple[Place, str]]) -> None:
    """Names become folders, and many file systems ignore letter case."""
    seen: dict[str, str] = {}
    for place, name in names:
        if name.casefold() in seen:
            raise document.error(place, f"'{name}' repeats '{seen[name.casefold()]}'")
        seen[name.casefold()] = name


def _check_server_names(
    document: Document, place: Place, entry: ExperimentSettings, defined: Iterable[str]
) -> None:
    listed = [((*place, "servers", index), name) for index, name in enumerate(entry.servers)]
    for where, name in listed:
        if name not in defined:
            raise document.error(where, f"unknown server '{name}'. {suggest(name, defined)}")
    _refuse_namesakes(document, listed)
    if entry.baseline not in (None, *entry.servers):
        hint = suggest(str(entry.baseline), entry.servers)
        message = f"'{entry.baseline}' is not one of this experiment's servers. {hint}"
        raise document.error((*place, "baseline"), message)
    if entry.twin and entry.twin.casefold() in {name.casefold() for name in defined}:
        message = f"needs the name '{entry.twin}', which a server has already"
        raise document.error((*place, "noise_floor"), message)


def _check_gates(
    document: Document,
    place: Place,
    entry: ExperimentSettings,
    entries: list[ExperimentSettings],
    kinds: dict[str, Kind],
) -> None:
    place = (*place, "checked_by")
    checks = {each.name: each for each in entries if kinds[each.name].measurement.is_check}
    if entry.checked_by and not kinds[entry.name].gives_ratios:
        raise document.error(place, f"a {entry.kind} experiment has no speed verdict to overrule")
    for name in entry.checked_by:
        if name not in checks:
            known = " or ".join(key for key, kind in KINDS.items() if kind.measurement.is_check)
            raise document.error(place, f"no {known} experiment '{name}'. {suggest(name, checks)}")
        if checks[name].baseline_name != entry.baseline_name:
            raise document.error(place, f"'{name}' needs the same baseline, {entry.baseline_name}")
        for server in (server for server in entry.servers if server not in checks[name].servers):
            raise document.error(place, f"'{name}' does not run '{server}'")
