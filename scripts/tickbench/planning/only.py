"""`tickbench run --only`: what such a run needs, and what its report keeps of the rest."""

import contextlib
from collections.abc import Iterable

from tickbench.base import paths
from tickbench.base.errors import UserError, suggest
from tickbench.kinds.registry import kind_of
from tickbench.planning.models import ExperimentSettings, KernelSettings
from tickbench.planning.plan import Plan
from tickbench.planning.run_file import has_run
from tickbench.planning.runs import Run
from tickbench.planning.sources import Sources
from tickbench.servers.server import Server
from tickbench.trials.attempts import RECORD
from tickbench.trials.trial import Experiment

Entry = ExperimentSettings | KernelSettings


def needed_entries(entries: list[Entry], only: Iterable[str] | None) -> set[str]:
    """The named entries, with their checks and the experiments that make their worlds."""
    by_name = {entry.name: entry for entry in entries}
    for name in (name for name in only or () if name not in by_name):
        raise UserError(f"This config has no experiment '{name}'. {suggest(name, by_name)}")
    needed: set[str] = set()
    due = list(by_name if only is None else only)
    while due:
        if (entry := by_name.get(due.pop())) and entry.name not in needed:
            needed.add(entry.name)
            due += [*_checks_of(entry), *filter(None, [entry.world_from])]
    return needed


def last_plan_of(sources: Sources) -> Plan | None:
    """The last run's plan, if that run had the same config files."""
    with contextlib.suppress(UserError):
        if has_run() and (plan := Run.stored().plan).sources.files == sources.files:
            return plan
    return None


def as_last_planned(last: Plan, name: str, servers: dict[str, Server]) -> list[Experiment]:
    """Keeps an experiment's results in view when its files are gone. Adds its servers."""
    for experiment in (each for each in last.experiments if each.name == name):
        own = {server: last.servers[server] for server in experiment.servers}
        shared = own.keys() & servers.keys()
        if all(own[each].model_dump_json() == servers[each].model_dump_json() for each in shared):
            with contextlib.suppress(UserError):
                kind_of(experiment)
                servers |= own | servers
                return [experiment]
    return []


def partial_plan(plan: Plan, entries: list[Entry], needed: set[str], excused: set[str]) -> Plan:
    """A plan that runs the `needed` entries, and also reports the others that have results."""
    planned = {each.name for each in plan.experiments} | {each.name for each in plan.kernels}
    for name in (name for name in plan.sources.only or () if name not in planned):
        raise UserError(f"{name} cannot run on this machine: {'; '.join(plan.left_out)}.")
    absent = excused - planned
    # A verdict must not stand without the check that may overrule it.
    absent |= {entry.name for entry in entries if absent.intersection(_checks_of(entry))}
    names = [entry.name for entry in entries]
    # With nothing to run, the plan is for `status` and its like, which show the whole config.
    begun = [name for name in names if not needed or _has_results(plan, name)]
    shown = needed_entries(entries, [*needed, *begun])
    left_out = [
        f"{name} is {'left out' if name in absent else 'shown as it last ran'}, as it cannot be "
        f"planned now. 'tickbench run --only {name}' says why"
        for name in names
        if name in shown and name in absent | excused
    ]
    if unasked := [name for name in names if name not in shown]:
        left_out.append(f"Not run, as --only did not name them: {', '.join(unasked)}")
    plan = plan.narrowed(shown - absent)
    return plan.changed(only=sorted(needed), left_out=[*plan.left_out, *left_out])


def _checks_of(entry: Entry) -> list[str]:
    return entry.checked_by if isinstance(entry, ExperimentSettings) else []


def _has_results(plan: Plan, name: str) -> bool:
    files = plan.narrowed({name}).benchmark_files.values()
    attempts = (paths.TRIALS / name).glob(f"*/*/*/*/{RECORD}")
    return any(file.exists() for file in files) or any(attempts)
