"""What the rules run: `python -m tickbench.jobs NAME [ARGUMENT]`.

Each job imports what it needs only once it holds the machine, because loading libraries
would disturb another checkout's trial.
"""

import signal
import sys
from collections.abc import Callable

from tickbench.errors import UserError
from tickbench.system.exclusive import exit_with_workflow, machine_lock


def install(part: str) -> None:
    from tickbench.plan import Run
    from tickbench.prerequisites import needed_for

    plan = Run.current().plan
    needed = needed_for(plan, plan.trials.values())[part]
    needed.install()
    needed.marker.touch()


def kernels(benchmark: str) -> None:
    from tickbench.kernel_jobs import run_benchmark
    from tickbench.plan import Run

    run_benchmark(Run.current().plan, benchmark)


def trial(trial_id: str) -> None:
    from tickbench.plan import Run
    from tickbench.trials.runner import run_trial

    run = Run.current()
    run_trial(run, run.plan.trials[trial_id])


def reduce() -> None:
    from tickbench.plan import Run
    from tickbench.report.tables import write_tables

    write_tables(Run.current().plan)


def parity() -> None:
    from tickbench.plan import Run
    from tickbench.worlds.parity import write_parity

    write_parity(Run.current().plan)


def summarise() -> None:
    from tickbench.plan import Run
    from tickbench.report.summary import write_summary

    write_summary(Run.current())


JOBS: dict[str, Callable[..., None]] = {
    job.__name__: job for job in (install, kernels, trial, reduce, parity, summarise)
}


def main(name: str, *arguments: str) -> None:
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
