"""All that the Snakefile and the rules need, so that they hold no logic."""

import contextlib
import itertools
import json
import os
import signal
import sys
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import filelock

from tickbench.analysis.next_trials import pending_trials, with_next_trials
from tickbench.analysis.profiles import has_profiles
from tickbench.base import paths
from tickbench.base.collector import collect_rarely
from tickbench.base.errors import UserError, explain, refusing_foreign_exits, suggest
from tickbench.base.words import command_line, plural, printable
from tickbench.planning.plan import Plan
from tickbench.planning.planner import Planner
from tickbench.planning.prerequisites import needed_for
from tickbench.planning.run_file import DamagedRun, has_run
from tickbench.planning.runs import Run
from tickbench.planning.sheets import sheets_of
from tickbench.planning.sources import Sources
from tickbench.system.exclusive import WORKFLOW_PID_VARIABLE
from tickbench.system.installable import Installable
from tickbench.trials.trial import Trial
from tickbench.workflow import freshness, leftovers
from tickbench.workflow.cluster import trial_resources
from tickbench.workflow.engine import ONLY_VARIABLE, Engine
from tickbench.workflow.interrupts import interrupt_only_once
from tickbench.workflow.jobs import VERBOSE_VARIABLE
from tickbench.workflow.narrator import Narrator
from tickbench.workflow.partners import with_partners

# -P keeps files in the user's folder from shadowing modules.
_JOB = command_line([sys.executable, "-P", "-m", "tickbench.workflow.jobs"])
FOLDER_IN_USE = "Another run is using this folder. Wait for it, or stop it."
_RUN_LOCK = paths.RESULTS / "run.lock"


@contextlib.contextmanager
def _as_message() -> Iterator[None]:
    """Snakemake would show any other exception as a traceback."""
    try:
        with refusing_foreign_exits():
            yield
    except (UserError, OSError) as error:
        sys.exit(explain(error))


@_as_message()
def open_pipeline(workflow: Any, config: Mapping[str, Any]) -> "Pipeline":
    collect_rarely()
    engine = Engine(workflow)
    engine.share_with_commands("JOB", _JOB)
    # Every rule claims the machine, so that no -j or -c lets a job overlap a trial.
    engine.cap("machine", 1)
    if engine.is_in_job():
        # The first Snakemake's process id means nothing on another node.
        os.environ[WORKFLOW_PID_VARIABLE] = str(os.getpid())
        return Pipeline(engine, Run.stored().plan)
    # Snakemake's own reading of a file turns 1.20 into 1.2 and hides duplicate keys.
    only = json.loads(os.environ.get(ONLY_VARIABLE, "null"))
    sources = Sources(files=engine.config_files(), overrides=engine.config_overrides(), only=only)
    sources = Sources.of_module(config) if engine.is_module() else sources
    last_plan = _last_plan()
    planner = Planner(sources)
    return Pipeline(engine, planner.offline, last_plan, planner)


def _last_plan() -> Plan | None:
    try:
        return Run.stored().plan if has_run() else None
    except DamagedRun as error:
        print(f"Warning: {explain(error)}", file=sys.stderr)
        return None


def _up_to_experiment(trials: list[Trial], name: str) -> list[Trial]:
    """So that one question has its answer before the next is begun."""
    last = max(index for index, trial in enumerate(trials) if trial.experiment.name == name)
    return trials[: last + 1]


def is_run_active() -> bool:
    if not _RUN_LOCK.exists():
        return False
    try:
        with filelock.FileLock(_RUN_LOCK, blocking=False):
            return False
    except filelock.Timeout:
        return True
    except OSError:
        return False  # no run can write to it either


class Pipeline:
    def __init__(
        self,
        engine: Engine,
        plan: Plan,
        last_plan: Plan | None = None,
        planner: Planner | None = None,
    ) -> None:
        """A job on a cluster's node has no `planner`, and goes by the saved plan."""
        self.trial_resources = trial_resources(engine.runs_locally)
        names = ["trials", "attempts", "verdicts", *sheets_of(plan)]
        names += ["profiles"] if any(map(has_profiles, plan.experiments)) else []
        self.tables = [(paths.TABLES / f"{name}.csv").as_posix() for name in names]
        self._engine, self._last_plan = engine, last_plan
        self._run = Run(plan=plan)
        self._lock = filelock.FileLock(_RUN_LOCK, blocking=False, thread_local=False)
        self._steps: list[list[Trial]] = []
        self._narrator = narrator = Narrator(self._run)
        if not (engine.is_module() or engine.is_dry_run() or engine.is_verbose()):
            engine.hush(lambda: narrator.has_opened, _as_message()(lambda: narrator.close([])))
        engine.before_the_dag(lambda: self._complete_plan(planner))

    @property
    def plan(self) -> Plan:
        """The part of the run's plan that may run."""
        return self._run.plan.chosen

    def settle_rules(self) -> None:
        """Once all are defined. Only trials go to a cluster's nodes."""
        self._engine.keep_local_all_but("run_trial")
        if self._engine.is_dry_run():
            self._engine.size_jobs_alike("run_trial")

    @_as_message()
    def table_inputs(self, checkpoints: Any) -> list[str]:
        """While more trials may be asked for, `get` has Snakemake run a step and call again."""
        self._narrator.has_all_trials = True
        if self._pending or not freshness.TABLES.is_from(self._inputs_digest):
            self._engine.force(self.tables)
        for step in itertools.takewhile(self.trials_of_step, itertools.count()):
            checkpoints.choose_next_trials.get(run=self._run.id, step=str(step))
        markers = [trial.marker for trial in self.plan.trials.values()]
        return [file.as_posix() for file in (*markers, *self.plan.benchmark_files.values())]

    @_as_message()
    def summary_inputs(self) -> list[str]:
        self._narrator.has_summary = True
        if not freshness.SUMMARY.is_from(self._inputs_digest):
            self._engine.force([paths.SUMMARY.as_posix()])
        return self.tables

    @_as_message()
    def trials_of_step(self, step: int) -> list[str]:
        """All that is pending and untried, for as long as an open experiment has some of it."""
        if step == len(self._steps):
            tried = {trial.id for earlier in self._steps for trial in earlier}
            if tried and self._engine.runs_jobs():
                self._run.plan = with_next_trials(self._run.plan, tried)
                self._run.save()
                self._take_stock(may_mark=True, tried=tried)
            due = [trial for trial in self._pending.values() if trial.id not in tried]
            self._narrator.expect(due)
            searching = dict.fromkeys(t.experiment.name for t in due if t.experiment.is_open)
            if searching and self._engine.runs_locally() and self._engine.runs_jobs():
                due = _up_to_experiment(due, next(iter(searching)))
            self._steps.append(due if searching else [])
            if searching and self._engine.is_dry_run():
                more = f"A search may add more trials to these: {', '.join(searching)}."
                print(f"Pending: {plural(len(due), 'trial')}. {more}", file=sys.stderr)
        return [trial.marker.as_posix() for trial in self._steps[step]]

    def inputs_of(self, trial_id: str) -> list[str]:
        """A finished trial has none, so that no lost tool can make it pending."""
        if trial_id not in self.plan.trials:
            hint = suggest(trial_id, self.plan.trials)
            whole = "This config has" if self.plan.only is None else "What --only names has"
            sys.exit(printable(f"{whole} no trial '{trial_id}'. {hint}"))
        if not (trial := self._pending.get(trial_id)):
            return []
        self._narrator.named.add(trial_id)
        world = self._pending.get(trial.experiment.world_trial or "")
        return self._setup_markers + ([world.marker.as_posix()] if world else [])

    def benchmark_inputs(self, stem: str) -> list[str]:
        """The trial that makes its world, while it is pending: a new world is measured again."""
        benchmark = self.plan.benchmarks.get(stem)
        trial = self._pending.get((benchmark and benchmark.world and benchmark.world.trial) or "")
        return [trial.marker.as_posix()] if trial else []

    def priority(self, trial_id: str) -> int:
        return len(self._order) - self._order[trial_id]

    @_as_message()
    def start(self) -> None:
        freshness.require_ours(self.tables)
        leftovers.require_room_for_logs()
        paths.RESULTS.mkdir(exist_ok=True)
        try:
            self._lock.acquire()
        except filelock.Timeout:
            sys.exit(FOLDER_IN_USE)
        os.environ[WORKFLOW_PID_VARIABLE] = str(os.getpid())
        interrupt_only_once(signal.SIGINT)
        if self._engine.runs_locally():
            self._engine.stop_limiting_the_job_rate()  # jobs run one at a time anyway
        if self._engine.is_verbose():
            os.environ[VERBOSE_VARIABLE] = "1"
        leftovers.clear_searches()
        self._run.save()
        self._narrator.open(self._pending.values(), self._missing)

    @_as_message()
    def finish(self) -> None:
        unfinished = [
            trial for trial in pending_trials(self.plan).values() if trial.marker.exists()
        ]
        self._withdraw_stale_markers()
        self._narrator.close(unfinished)
        if unfinished:
            sys.exit(1)

    @_as_message()
    def give_up(self, logs: Sequence[str]) -> None:
        self._withdraw_stale_markers()
        self._narrator.stop(logs)

    @_as_message()
    def _complete_plan(self, planner: Planner | None) -> None:
        """Only a mode that runs jobs needs the EULA, the network and the checkouts."""
        if planner and self._engine.runs_jobs():
            leftovers.clear_killed_trials()  # here, as a run with nothing to do has no start
            self._run.plan = with_next_trials(planner.for_real())
        elif planner:
            self._run.plan = with_next_trials(planner.offline)
            for error in planner.missing_checkouts.values():
                print(f"Warning: a real run would stop at {explain(error)}", file=sys.stderr)
        self._take_stock(may_mark=not self._engine.is_in_job() and not is_run_active())

    def _withdraw_stale_markers(self) -> None:
        for trial in pending_trials(self.plan).values():
            trial.marker.unlink(missing_ok=True)

    @cached_property
    def _inputs_digest(self) -> str:
        """Matches nothing if the last run had another config: run.json must then be written too."""
        last, settings = self._last_plan, freshness.settings_digest(self._run.plan)
        if self._pending or not last or freshness.settings_digest(last) != settings:
            return "new"
        return freshness.inputs_digest(self._run.plan)

    def _take_stock(self, may_mark: bool, tried: Container[str] = ()) -> None:
        """Makes the markers true. A failure, a lost cache or another machine leaves them wrong."""
        self._order = {trial_id: index for index, trial_id in enumerate(self.plan.trials)}
        self._pending = {} if self._engine.is_in_job() else pending_trials(self.plan)
        due = [t for each in self._pending.values() for t in with_partners(self._run, each)]
        if self._engine.is_dry_run() and (again := {t.id for t in due} - self._pending.keys()):
            count = plural(len(again), "trial")
            print(f"To keep their rounds together, {count} will run again.", file=sys.stderr)
        setup = needed_for(self.plan, due, in_set_up=True).values()
        self._missing = Installable.missing_among(setup)
        missing = [each.marker for each in self._missing]
        self._setup_markers = [marker.as_posix() for marker in missing]
        if not may_mark:
            return
        for marker in missing:
            marker.unlink(missing_ok=True)
        for trial in (each for each in self.plan.trials.values() if each.id not in tried):
            if trial.id in self._pending:
                trial.marker.unlink(missing_ok=True)
            elif not trial.marker.exists():
                trial.marker.touch()
