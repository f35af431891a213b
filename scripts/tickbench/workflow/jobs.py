"""What the rules run: `python -m tickbench.workflow.jobs LOG NAME [ARGUMENT]`.

Each job imports what it needs only once it holds the machine, because loading libraries
would disturb another checkout's trial.
"""

import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from tickbench.base.collector import collect_rarely
from tickbench.base.errors import UserError, explain, refusing_foreign_exits
from tickbench.base.terminal import JobOutput, remark
from tickbench.system.exclusive import WORKFLOW_PID_VARIABLE, exit_with_workflow, machine_lock
from tickbench.workflow.interrupts import interrupt_only_once

if TYPE_CHECKING:
    from tickbench.planning.sheets import Stage

VERBOSE_VARIABLE = "TICKBENCH_VERBOSE"
_MOST_EARLY_ANSWERS = 3


def install(part: str) -> None:
    from tickbench.planning.prerequisites import needed_for
    from tickbench.planning.runs import Run
    from tickbench.servers.keys import refuse_unknown_keys

    plan = Run.stored().plan.chosen
    needed = needed_for(plan, plan.trials.values(), in_set_up=True)[part]
    needed.install()
    refuse_unknown_keys(plan.servers.values())
    needed.marker.touch()


def kernels(benchmark: str) -> None:
    from tickbench.planning.runs import Run
    from tickbench.workflow.benchmarks import run_benchmark

    remark(f"Timing the kernels: {benchmark}")
    run_benchmark(Run.stored().plan, benchmark)


def trial(trial_id: str) -> None:
    from tickbench.planning.runs import Run
    from tickbench.workflow.rounds import run_trial

    run = Run.stored()
    run_trial(run, run.plan.trials[trial_id])


def choose() -> None:
    """Reduces the new trials, so that the workflow's own process finds their figures cached."""
    from tickbench.analysis.next_trials import with_next_trials
    from tickbench.planning.runs import Run
    from tickbench.report.news import news_of
    from tickbench.report.text import wrapped
    from tickbench.workflow.ledger import progress_of

    run = Run.stored()
    next_plan = with_next_trials(run.plan, tried=run.plan.trials)
    with progress_of(run) as progress:
        last = run.plan.trials.get(progress.last_trial)
        for line in news_of(run, next_plan, last) if last else []:
            progress.answers_told += 1
            if progress.answers_told <= _MOST_EARLY_ANSWERS or sys.stderr.isatty():
                print(wrapped(line), file=sys.stderr)


def reduce(stage: "Stage") -> None:
    from tickbench.analysis.results import Results
    from tickbench.planning.runs import Run
    from tickbench.planning.sheets import table_names
    from tickbench.report.tables import table_files
    from tickbench.workflow import freshness

    remark(f"Making the tables of {stage}")
    plan = Run.stored().plan
    files = table_files(Results(plan), stage)
    others = [other for other, names in table_names(plan).items() if names and other != stage]
    freshness.TABLES.replace(files, freshness.inputs_digest(plan, stage), stage, others)


def summarise() -> None:
    from tickbench.analysis.results import Results
    from tickbench.planning.runs import Run
    from tickbench.report.summary import summary_files
    from tickbench.workflow import freshness

    remark("Writing the report")
    run = Run.stored()
    files = summary_files(run, Results(run.plan), with_gist=True)
    freshness.SUMMARY.replace(files, freshness.inputs_digest(run.plan))


JOBS: dict[str, Callable[..., None]] = {
    job.__name__: job for job in (install, kernels, trial, choose, reduce, summarise)
}


def main(log: str, name: str, *arguments: str) -> None:
    sys.stderr = output = JobOutput(sys.stderr, Path(log), VERBOSE_VARIABLE in os.environ)
    sys.stderr.write("")
    if WORKFLOW_PID_VARIABLE not in os.environ:
        sys.exit(
            "tickbench's onstart handler has not run, so the saved plan may be an old one. "
            "A workflow that uses it as a module must call its handlers: see docs/installing.md."
        )
    interrupt_only_once(signal.SIGINT, signal.SIGTERM)
    exit_with_workflow()
    collect_rarely()
    try:
        with machine_lock(), refusing_foreign_exits():
            JOBS[name](*arguments)
    except (UserError, OSError) as error:
        sys.exit(explain(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted. The next run carries on from here.")
    output.erase()


if __name__ == "__main__":
    main(*sys.argv[1:])
