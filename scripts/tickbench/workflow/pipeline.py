"""All that the Snakefile and the rules need, so that they hold no logic."""

import contextlib
import itertools
import json
import os
import signal
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import filelock

from tickbench.analysis.next_trials import pending_trials, with_next_trials
from tickbench.base import paths
from tickbench.base.collector import collect_rarely
from tickbench.base.errors import UserError, explain, refusing_foreign_exits, suggest
from tickbench.base.words import command_line, plural, printable
from tickbench.planning.plan import Plan
from tickbench.planning.planner import Planner
from tickbench.planning.prerequisites import needed_for
from tickbench.planning.run_file import DamagedRun, has_run
from tickbench.planning.runs import Run
from tickbench.planning.sheets import Stage, table_names
from tickbench.planning.sources import Sources
from tickbench.system.exclusive import RUN_LOCK, WORKFLOW_PID_VARIABLE
from tickbench.system.installable import Installable
from tickbench.trials.trial import Trial
from tickbench.workflow import freshness, leftovers
from tickbench.workflow.cluster import trial_resources
from tickbench.workflow.engine import ONLY_VARIABLE, Engine
from tickbench.workflow.interrupts import interrupt_only_once
from tickbench.workflow.jobs import VERBOSE_VARIABLE
from tickbench.workflow.log_filter import filter_log
from tickbench.workflow.narrator import Narrator
from tickbench.workflow.partners import with_partners
from tickbench.workflow.stamp import Stamp

# -P keeps files in the user's folder from shadowing modules.
_JOB = command_line([sys.executable, "-P", "-m", "tickbench.workflow.jobs"])
FOLDER_IN_USE = "Another run is using this folder. Wait for it, or stop it."


@contextlib.contextmanager
def _as_message() -> Iterator[None]:
    """Ends with a plain message on a user's error, which Snakemake would show as a traceback."""
    try:
        with refusing_foreign_exits():
            yield
    except (UserError, OSError) as error:
        sys.exit(explain(error))


@_as_message()
def open_pipeline(workflow: Any, config: Mapping[str, Any]) -> "Pipeline":
    collect_rarely()
    engine = Engine(workflow)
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
    """The trials up to one experiment's last, so that it has its answer before the next begins."""
    last = max(index for index, trial in enumerate(trials) if trial.experiment.name == name)
    return trials[: last + 1]


class Pipeline:
    job = _JOB

    def __init__(
        self,
        engine: Engine,
        plan: Plan,
        last_plan: Plan | None = None,
        planner: Planner | None = None,
    ) -> None:
        """A job on a cluster's node has no `planner`, and goes by the saved plan."""
        self.trial_resources = trial_resources(engine.runs_locally)
        self.tables = {
            stage: [(paths.TABLES / f"{name}.csv").as_posix() for name in names]
            for stage, names in table_names(plan).items()
        }
        self._engine, self._last_plan, self._planner = engine, last_plan, planner
        self._run = Run(plan=plan)
        self._lock = filelock.FileLock(paths.RESULTS / RUN_LOCK, blocking=False, thread_local=False)
        self._steps: list[list[Trial]] = []
        self._is_planned = False
        self._digest = cache(self._inputs_digest)
        self._narrator = narrator = Narrator(self._run)
        if not (engine.is_module() or engine.is_dry_run() or engine.is_verbose()):
            when_idle = _as_message()(lambda: narrator.close([]))
            filter_log(lambda: narrator.has_opened, engine.runs_locally, when_idle)

    @property
    def plan(self) -> Plan:
        """The part of the run's plan that may run."""
        return self._run.plan.chosen

    @_as_message()
    def table_inputs(self, checkpoints: Any, stage: Stage) -> list[str]:
        """A table rule's inputs.
        While a search goes on, `get` has Snakemake run a step and ask again."""
        self._complete_plan()
        self._narrator.has_all_trials = True
        if not self.tables[stage]:
            sys.exit(f"This config has no {stage} to analyse.")
        is_current = not self._pending and freshness.TABLES.is_from(self._digest(stage), stage)
        stamp = [] if is_current else self._stamp.newer_than(self.tables[stage])
        for step in itertools.takewhile(self.trials_of_step, itertools.count()):
            checkpoints.choose_next_trials.get(run=self._run.id, step=str(step))
        # A finished trial may have lost its marker, which is no reason to run its job.
        trials = self.plan.trials.items()
        markers = [t.marker for key, t in trials if key in self._pending or t.marker.exists()]
        benchmarks = freshness.benchmarks_for(self.plan, stage)
        return [*stamp, *(file.as_posix() for file in (*markers, *benchmarks))]

    @_as_message()
    def summary_inputs(self) -> list[str]:
        self._complete_plan()
        self._narrator.has_summary = True
        is_current = freshness.SUMMARY.is_from(self._digest("figures"))
        stamp = [] if is_current else self._stamp.newer_than([paths.SUMMARY, paths.REPORT])
        return [*stamp, *self._all_tables]

    def charts(self) -> list[str]:
        """The charts, for `snakemake --report`. Only the summary knows their names."""
        if self._engine.runs_jobs() or self._engine.is_dry_run():
            return []
        return [file.as_posix() for file in freshness.SUMMARY.files if file.parent == paths.CHARTS]

    @_as_message()
    def trials_of_step(self, step: int) -> list[str]:
        """The pending trials that a step runs, for as long as an open experiment has some."""
        self._complete_plan()
        if step == len(self._steps):
            tried = {trial.id for earlier in self._steps for trial in earlier}
            if tried and self._engine.runs_jobs():
                self._run.plan = with_next_trials(self._run.plan, tried)
                self._run.save()
                self._find_pending()
            due = [trial for trial in self._pending.values() if trial.id not in tried]
            self._narrator.expect(due)
            searching = dict.fromkeys(t.experiment.name for t in due if t.experiment.is_open)
            if searching and self._engine.runs_locally() and self._engine.runs_jobs():
                due = _up_to_experiment(due, next(iter(searching)))
            self._steps.append(due if searching else [])
            if searching and self._engine.is_dry_run():
                more = f"A search may add more trials to these: {', '.join(searching)}."
                print(f"Pending: {plural(len(due), 'trial')}. {more}", file=sys.stderr)
        markers = [trial.marker.as_posix() for trial in self._steps[step]]
        return markers and [*markers, *self._stamp.newer_than(self._all_tables)]

    @_as_message()
    def install_inputs(self, part: str) -> list[str]:
        """The stamp, if a tool's marker has outlived the tool, as when the cache was deleted."""
        self._complete_plan()
        missing = [each.marker for each in self._missing if each.marker.stem == part]
        return self._stamp.newer_than(missing) if missing else []

    @_as_message()
    def trial_inputs(self, trial_id: str) -> list[str]:
        """A pending trial's inputs.
        A finished one has none, so no lost tool can make it pending."""
        self._complete_plan()
        if trial_id not in self.plan.trials:
            hint = suggest(trial_id, self.plan.trials)
            whole = "This config has" if self.plan.only is None else "What --only names has"
            sys.exit(printable(f"{whole} no trial '{trial_id}'. {hint}"))
        if not (trial := self._pending.get(trial_id)):
            return []
        self._narrator.named.add(trial_id)
        world = self._pending.get(trial.experiment.world_trial or "")
        needed = [each.marker for each in self._missing] + ([world.marker] if world else [])
        return [*self._stamp.newer_than([trial.marker]), *(file.as_posix() for file in needed)]

    def benchmark_inputs(self, stem: str) -> list[str]:
        """The trial that makes its world, while it is pending: a new world is measured again."""
        self._complete_plan()
        benchmark = self.plan.benchmarks.get(stem)
        trial = self._pending.get((benchmark and benchmark.world and benchmark.world.trial) or "")
        return [trial.marker.as_posix()] if trial else []

    def priority(self, trial_id: str) -> int:
        return len(self._order) - self._order[trial_id]

    @_as_message()
    def start(self) -> None:
        freshness.require_ours(self._all_tables)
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
        leftovers.clear_copies()
        leftovers.clear_searches(but_for=self._run.id)
        self._withdraw_stale_markers()
        self._run.save()
        self._narrator.open(self._pending.values(), self._missing)

    @_as_message()
    def finish(self) -> None:
        unfinished = [
            trial for trial in pending_trials(self.plan).values() if trial.marker.exists()
        ]
        self._withdraw_stale_markers()
        leftovers.clear_copies()
        self._narrator.close(unfinished)
        if unfinished:
            sys.exit(1)

    @_as_message()
    def give_up(self, logs: Sequence[str]) -> None:
        self._withdraw_stale_markers()
        if self._lock.is_locked:
            leftovers.clear_copies()
        self._narrator.stop(logs)

    @_as_message()
    def _complete_plan(self) -> None:
        """Waits for the first input function, since only then has Snakemake chosen its mode.

        Only a mode that runs jobs needs the EULA, the network and the checkouts.
        """
        if self._is_planned:
            return
        self._is_planned, planner = True, self._planner
        self._stamp = Stamp(self._run.id, may_write=self._engine.runs_jobs())
        if planner and self._engine.runs_jobs():
            leftovers.clear_killed_trials()  # here, as a run with nothing to do has no start
            self._run.plan = with_next_trials(planner.for_real())
        elif planner:
            self._run.plan = with_next_trials(planner.offline)
            for error in planner.missing_checkouts.values():
                print(f"Warning: a real run would stop at {explain(error)}", file=sys.stderr)
        self._find_pending()

    @property
    def _all_tables(self) -> list[str]:
        return [table for own in self.tables.values() for table in own]

    def _withdraw_stale_markers(self) -> None:
        for trial in pending_trials(self.plan).values():
            trial.marker.unlink(missing_ok=True)

    def _inputs_digest(self, stage: Stage) -> str:
        """A digest of a stage's inputs, or "new" with pending trials or a changed config."""
        last, settings = self._last_plan, freshness.settings_digest(self._run.plan)
        if self._pending or not last or freshness.settings_digest(last) != settings:
            return "new"
        return freshness.inputs_digest(self._run.plan, stage)

    def _find_pending(self) -> None:
        self._order = {trial_id: index for index, trial_id in enumerate(self.plan.trials)}
        self._pending = {} if self._engine.is_in_job() else pending_trials(self.plan)
        due = [t for each in self._pending.values() for t in with_partners(self._run, each)]
        if self._engine.is_dry_run() and (again := {t.id for t in due} - self._pending.keys()):
            count = plural(len(again), "trial")
            print(f"To keep their rounds together, {count} will run again.", file=sys.stderr)
        setup = needed_for(self.plan, due, in_set_up=True).values()
        self._missing = Installable.missing_among(setup)
