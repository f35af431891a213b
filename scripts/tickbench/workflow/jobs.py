"""What the rules run: `python -m tickbench.workflow.jobs NAME [ARGUMENT]`.

Each job imports what it needs only once it holds the machine, because loading libraries
would disturb another checkout's trial.
"""

import gc
import os
import signal
import sys
from collections.abc import Callable

from tickbench.base.errors import UserError
from tickbench.system.exclusive import WORKFLOW_PID_VARIABLE, exit_with_workflow, held, machine_lock


def install(part: str) -> None:
    from tickbench.planning.plan import Run
    from tickbench.planning.prerequisites import needed_for

    plan = Run.current().plan
    needed = needed_for(plan, plan.trials.values())[part]
    needed.install()
    needed.marker.touch()


def kernels(benchmark: str) -> None:
    from tickbench.planning.plan import Run
    from tickbench.workflow.benchmarks import run_benchmark

    run_benchmark(Run.current().plan, benchmark)


def trial(trial_id: str) -> None:
    from tickbench.planning.plan import Run
    from tickbench.workflow.runner import run_trial

    run = Run.current()
    chosen = run.plan.trials[trial_id]
    # A killed workflow's job lives on in a cluster, and the next run may submit its twin.
    with held(chosen.folder / "lock", "Waiting for an earlier run's job of this trial."):
        run_trial(run, chosen)


def judge() -> None:
    """Reduces the new probes, so that the workflow's own process finds their figures cached."""
    from tickbench.kinds.capacity.probes import searches_of
    from tickbench.planning.plan import Run

    searches_of(Run.current().plan)


def reduce() -> None:
    from tickbench.analysis.tables import write_tables
    from tickbench.planning.plan import Run

    write_tables(Run.current().plan)


def profiles() -> None:
    from tickbench.analysis.profiles import write_profiles
    from tickbench.planning.plan import Run

    write_profiles(Run.current().plan)


def parity() -> None:
    from tickbench.kinds.chunkgen.parity import write_parity
    from tickbench.planning.plan import Run

    write_parity(Run.current().plan)


def summarise() -> None:
    from tickbench.analysis.sections.summary import write_summary
    from tickbench.planning.plan import Run

    # Each chart sets off collections, which would walk all that the libraries have loaded.
    gc.freeze()
    write_summary(Run.current())


JOBS: dict[str, Callable[..., None]] = {
    job.__name__: job
    for job in (install, kernels, trial, judge, reduce, profiles, parity, summarise)
}


def main(name: str, *arguments: str) -> None:
    if WORKFLOW_PID_VARIABLE not in os.environ:
        sys.exit(
            "tickbench's onstart handler has not run, so the saved plan may be an old one. "
            "A workflow that uses it as a module must call its handlers: see docs/installing.md."
        )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    exit_with_workflow()
    try:
        with machine_lock():
            JOBS[name](*arguments)
    except (UserError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted. The next run carries on from here.")


if __name__ == "__main__":
    main(*sys.argv[1:])
