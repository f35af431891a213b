"""What a trial asks of Snakemake's scheduler: this machine, or a whole node of a SLURM cluster."""

import inspect
import os
from collections.abc import Callable

Amount = int | str | None

_HERE: dict[str, Amount] = {"machine": 1, "mem_mb": 0}
_ON_A_NODE: dict[str, Amount] = {
    # Trials on other nodes, and local jobs, may run meanwhile.
    "machine": 0,
    "slurm_extra": "--exclusive",
    # Any count would bind the trial to that many cores. A negative one leaves the option out.
    "cpus_per_task": -1,
    # In place of Snakemake's default of 1 GB.
    "mem_mb": 0,
    "runtime": 120,
}


def trial_resources(is_local: Callable[[], bool]) -> dict[str, Callable[[object], Amount]]:
    """A trial's resources, as functions: the executor is chosen after the Snakefile is read."""
    # To sbatch, zero is all of a node's memory. The executor has no way to pass a zero on.
    os.environ.setdefault("SBATCH_MEM_PER_NODE", "0")

    def amount_of(name: str) -> Callable[[object], Amount]:
        def amount(wildcards: object) -> Amount:
            return (_HERE if is_local() else _ON_A_NODE).get(name)

        # Snakemake asks for it several times a job, which adds up over a long run.
        vars(amount)["__signature__"] = inspect.signature(amount)
        return amount

    return {name: amount_of(name) for name in _ON_A_NODE}
