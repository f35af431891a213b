"""All that the Snakefile and the rules need, so that they hold no logic."""

import itertools
import os
import shutil
import sys
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import filelock

from tickbench.analysis.reduce import analysis_digest
from tickbench.base import paths
from tickbench.base.digests import digest_of, source_digest
from tickbench.base.errors import UserError, suggest
from tickbench.base.words import command_line
from tickbench.kinds.capacity.probes import with_probes
from tickbench.planning.plan import Plan, Run, Trial
from tickbench.planning.planner import make_plan
from tickbench.planning.prerequisites import needed_for
from tickbench.planning.sources import Sources
from tickbench.profiling.rules import RULES_FILE
from tickbench.servers.tools import JFR_READER
from tickbench.system.exclusive import WORKFLOW_PID_VARIABLE
from tickbench.trials.attempts import attempts_at, finished_attempt
from tickbench.trials.evidence import CONSOLE_LOG
from tickbench.workflow.benchmarks import kernel_files

# -P keeps files in the user's folder from shadowing modules.
JOB = command_line([sys.executable, "-P", "-m", "tickbench.workflow.jobs"])
FOLDER_IN_USE = "Another run is using this folder. Wait for it, or stop it."
_RUN_LOCK = paths.RESULTS / "run.lock"


def open_pipeline(
    files: Iterable[Path],
    overrides: Mapping[str, Any],
    dry: bool,
    as_module: bool = False,
    in_job: bool = False,
) -> "Pipeline":
    """A job on a cluster's node parses the Snakefile again. It must only read the saved run."""
    try:
        if in_job:
            # The first Snakemake's process id means nothing on another node.
            os.environ[WORKFLOW_PID_VARIABLE] = str(os.getpid())
            return Pipeline(Run.current().plan, in_job=True)
        sources = Sources(files=list(files), overrides=dict(overrides))
        if as_module:
            sources = Sources.of_module(overrides)
        return Pipeline(make_plan(sources, for_real=not dry))
    except (UserError, OSError) as error:
        sys.exit(str(error))


def is_run_active() -> bool:
    if not _RUN_LOCK.exists():
        return False
    try:
        with filelock.FileLock(_RUN_LOCK, blocking=False):
            return False
    except filelock.Timeout:
        return True


def _order_of(plan: Plan) -> dict[str, int]:
    return {trial_id: index for index, trial_id in enumerate(plan.trials)}


class Pipeline:
    def __init__(self, plan: Plan, in_job: bool = False) -> None:
        self.kernel_files = [file.as_posix() for file in kernel_files(plan)]
        self.has_worlds = any(each.kind == "chunkgen" for each in plan.experiments)
        settings = plan.model_dump(mode="json", exclude={"probes"})
        self.has_profiles = any(each.is_profiled for each in plan.experiments)
        self.profiling_digest = digest_of([source_digest(RULES_FILE), JFR_READER.digest])
        self.analysis_digest = digest_of([analysis_digest(), settings])
        self._run = Run(id=uuid.uuid4().hex[:8], plan=plan)
        self._lock = filelock.FileLock(_RUN_LOCK, blocking=False, thread_local=False)
        self._pending = {} if in_job else self._find_pending()
        self._order = _order_of(plan)
        self._steps: list[list[Trial]] = []
        self._setup = needed_for(plan, self._pending.values()).values()
        self._setup_markers = [each.marker.as_posix() for each in self._setup]
        if not in_job and not is_run_active():
            self._withdraw(self._pending.values())

    @property
    def plan(self) -> Plan:
        return self._run.plan

    def trial_markers(self, checkpoints: Any) -> list[str]:
        """While a search goes on, `get` makes Snakemake run its step and then ask again."""
        for step in itertools.takewhile(self.probes_of, itertools.count()):
            checkpoints.judge_probes.get(run=self._run.id, step=str(step))
        return [trial.marker.as_posix() for trial in self.plan.trials.values()]

    def probes_of(self, step: int) -> list[str]:
        if step == len(self._steps):
            tried = {trial.id for earlier in self._steps for trial in earlier}
            if tried:
                self._run.plan = with_probes(self.plan, tried)
                self._run.save()
                self._pending, self._order = self._find_pending(), _order_of(self.plan)
            pending = self._pending.values()
            self._steps.append([t for t in pending if t.experiment.ladders and t.id not in tried])
            if tried:
                self._withdraw(self._steps[step])
        return [trial.marker.as_posix() for trial in self._steps[step]]

    def inputs_of(self, trial_id: str) -> list[str]:
        """A finished trial has none, so that no lost tool can make it pending."""
        if trial_id not in self.plan.trials:
            hint = suggest(trial_id, self.plan.trials)
            sys.exit(f"This config has no trial '{trial_id}'. {hint}")
        if not (trial := self._pending.get(trial_id)):
            return []
        world = self._pending.get(trial.experiment.world_trial or "")
        return self._setup_markers + ([world.marker.as_posix()] if world else [])

    def priority(self, trial_id: str) -> int:
        return len(self._order) - self._order[trial_id]

    def evidence_digest(self) -> str:
        """Markers are empty, so Snakemake takes a new one for the old."""
        trials = [(t.marker.exists(), len(attempts_at(t))) for t in self.plan.trials.values()]
        return digest_of([trials, [Path(file).exists() for file in self.kernel_files]])

    def start(self) -> None:
        paths.RESULTS.mkdir(exist_ok=True)
        try:
            self._lock.acquire()
        except filelock.Timeout:
            sys.exit(FOLDER_IN_USE)
        os.environ[WORKFLOW_PID_VARIABLE] = str(os.getpid())
        shutil.rmtree(paths.RESULTS / "searches", ignore_errors=True)
        self._run.save()
        for warning in self.plan.warnings():
            print(f"Warning: {warning}", file=sys.stderr)

    def finish(self) -> None:
        unfinished = [trial for trial in self._find_pending().values() if trial.marker.exists()]
        self._withdraw(unfinished)
        held_back = len(unfinished)
        for trial in unfinished:
            for attempt in attempts_at(trial)[-1:]:
                if attempt.record and attempt.record.run == self._run.id:
                    held_back -= 1
                    print(
                        f"FAILED {trial.id}: {attempt.failure}\n"
                        f"  log:   {attempt.folder / CONSOLE_LOG}\n"
                        f"  rerun: {self.plan.sources.run_command(trial.marker)}",
                        file=sys.stderr,
                    )
        if held_back:
            print(f"Left pending, as their server kept failing: {held_back}", file=sys.stderr)
        if unfinished:
            sys.exit(1)

    def withdraw_stale_markers(self) -> None:
        self._withdraw(self._find_pending().values())

    def _find_pending(self) -> dict[str, Trial]:
        trials = self.plan.trials.items()
        return {key: trial for key, trial in trials if not finished_attempt(trial)}

    def _withdraw(self, pending: Iterable[Trial]) -> None:
        """A marker outlives its truth when a trial fails or the cache is cleared."""
        lost = [each.marker for each in self._setup if not each.is_installed()]
        for marker in [*lost, *(trial.marker for trial in pending)]:
            marker.unlink(missing_ok=True)
