"""What the workflow's own process tells the terminal."""

import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tickbench.base.words import one_line
from tickbench.planning.runs import Run
from tickbench.report.screens import ANSWERS, Answers, first_screen, last_screen
from tickbench.system.installable import Installable
from tickbench.trials.attempts import last_attempt_here
from tickbench.trials.evidence import CONSOLE_LOG
from tickbench.trials.trial import Trial
from tickbench.workflow.freshness import SUMMARY, inputs_digest
from tickbench.workflow.ledger import progress_of


@dataclass
class Narrator:
    run: Run
    has_all_trials: bool = False
    has_summary: bool = False
    named: set[str] = field(default_factory=set)
    """The trials that the run's targets name. The next two fields say what else they take in."""
    has_opened: bool = False

    def open(self, pending: Iterable[Trial], missing: Iterable[Installable]) -> None:
        plan, self.has_opened = self.run.plan.chosen, True
        benchmarks = sum(not file.exists() for file in plan.benchmark_files.values())
        with progress_of(self.run) as progress:
            progress.expect(t for t in pending if self.has_all_trials or t.id in self.named)
        set_up = (each.name for each in missing)
        _say(first_screen(plan, progress, set_up, benchmarks * self.has_all_trials))

    def expect(self, due: Iterable[Trial]) -> None:
        if self.has_opened:
            with progress_of(self.run) as progress:
                progress.expect(due)

    def close(self, unfinished: list[Trial]) -> None:
        failures = [*filter(None, map(self._failure, unfinished))]
        if held_back := len(unfinished) - len(failures):
            failures.insert(1, f"Left pending, as their server kept failing: {held_back}")
        # With --until, the summary is a target that is never made.
        is_made = self.has_summary and SUMMARY.is_from(inputs_digest(self.run.plan))
        answers = Answers.model_validate_json(ANSWERS.read_bytes()) if is_made else None
        _say(last_screen(answers, failures))

    def stop(self, logs: Sequence[str]) -> None:
        where = "".join(f" Snakemake's log: {os.path.relpath(log)}" for log in logs[:1])
        _say([f"The run has stopped, and running it again carries on from here.{where}"])

    def _failure(self, trial: Trial) -> str | None:
        attempt = last_attempt_here(trial)
        if not attempt or not attempt.record or attempt.record.run != self.run.id:
            return None
        cause, log = one_line(attempt.failure).rstrip("."), attempt.folder / CONSOLE_LOG
        again = self.run.plan.sources.run_command(trial.marker)
        return one_line(f"FAILED {trial.id}: {cause}. Log: {log}. To run it again: {again}")


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, file=sys.stderr)
