"""All that the Snakefile and the rules need, so that they hold no logic."""

import os
import sys
import uuid
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import filelock

from tickbench import paths
from tickbench.config.planning import make_plan
from tickbench.config.sources import Sources, command_line
from tickbench.digests import digest_of
from tickbench.errors import UserError, suggest
from tickbench.experiments import tools_for
from tickbench.plan import Plan, Run, Trial
from tickbench.system.exclusive import WORKFLOW_PID_VARIABLE
from tickbench.tools import TOOLS
from tickbench.trials.attempts import attempts_at, finished_attempt
from tickbench.trials.evidence import CONSOLE_LOG
from tickbench.trials.reduce import analysis_digest

# -P keeps files in the user's folder from shadowing modules.
JOB = command_line([sys.executable, "-P", "-m", "tickbench.jobs"])
_RUN_LOCK = paths.RESULTS / "run.lock"


def open_pipeline(files: Iterable[Path], overrides: Mapping[str, Any]) -> "Pipeline":
    try:
        return Pipeline(make_plan(Sources(files=list(files), overrides=dict(overrides))))
    except UserError as error:
        sys.exit(str(error))


def is_run_active() -> bool:
    if not _RUN_LOCK.exists():
        return False
    try:
        with filelock.FileLock(_RUN_LOCK, blocking=False):
            return False
    except filelock.Timeout:
        return True


class Pipeline:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.trial_markers = [trial.marker.as_posix() for trial in plan.trials.values()]
        self.analysis_digest = digest_of([analysis_digest(), plan.model_dump(mode="json")])
        self._order = {trial_id: index for index, trial_id in enumerate(plan.trials)}
        self._lock = filelock.FileLock(_RUN_LOCK, blocking=False, thread_local=False)
        self._pending = self._find_pending()
        if not is_run_active():
            self._withdraw(self._pending.values())

    def setup_before(self, trial_id: str) -> list[str]:
        """A finished trial needs none, so that no lost tool can make it pending."""
        if trial_id not in self.plan.trials:
            hint = suggest(trial_id, self.plan.trials)
            sys.exit(f"This config has no trial '{trial_id}'. {hint}")
        return self._setup_markers if trial_id in self._pending else []

    def priority(self, trial_id: str) -> int:
        return len(self._order) - self._order[trial_id]

    def count_missing_markers(self) -> int:
        return sum(not trial.marker.exists() for trial in self.plan.trials.values())

    def start(self) -> None:
        paths.RESULTS.mkdir(exist_ok=True)
        try:
            self._lock.acquire()
        except filelock.Timeout:
            sys.exit("Another run is using this folder. Wait for it, or stop it.")
        os.environ[WORKFLOW_PID_VARIABLE] = str(os.getpid())
        Run(id=uuid.uuid4().hex[:8], plan=self.plan).save()

    def finish(self) -> None:
        failed = [trial for trial in self._find_pending().values() if trial.marker.exists()]
        self._withdraw(failed)
        for trial in failed:
            attempt = attempts_at(trial)[-1]
            print(
                f"FAILED {trial.id}: {attempt.failure}\n"
                f"  log:   {attempt.folder / CONSOLE_LOG}\n"
                f"  rerun: {self.plan.sources.run_command(trial.marker)}",
                file=sys.stderr,
            )
        if failed:
            sys.exit(1)

    def withdraw_stale_markers(self) -> None:
        self._withdraw(self._find_pending().values())

    def _find_pending(self) -> dict[str, Trial]:
        return {
            key: trial for key, trial in self.plan.trials.items() if not finished_attempt(trial)
        }

    @staticmethod
    def _withdraw(pending: Iterable[Trial]) -> None:
        """A marker outlives its truth when a trial fails or the cache is cleared."""
        lost = [tool.marker for tool in TOOLS.values() if not tool.is_installed()]
        for marker in [*lost, *(trial.marker for trial in pending)]:
            marker.unlink(missing_ok=True)

    @cached_property
    def _setup_markers(self) -> list[str]:
        needed = {tool for trial in self._pending.values() for tool in tools_for(trial)}
        return sorted(tool.marker.as_posix() for tool in needed)
