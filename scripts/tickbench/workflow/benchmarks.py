"""The benchmarks of `kernels/` as jobs of the workflow."""

import json
import sys
from pathlib import Path

from tickbench.base import paths
from tickbench.base.errors import AttemptFailed, UserError, suggest
from tickbench.planning.plan import KernelWorld, Plan
from tickbench.system.child import run_to_end
from tickbench.system.usage import wait_until_quiet
from tickbench.workflow.runner import shared_world
from tickbench.worlds.layout import region_folder

FORMAT = 1
SAMPLED_CHUNKS = {"quick": 512, "study": 2048}


def run_benchmark(plan: Plan, stem: str) -> None:
    if stem not in (benchmarks := plan.benchmarks):
        raise UserError(f"This config has no benchmark '{stem}'. {suggest(stem, benchmarks)}")
    name, sizes, world = benchmarks[stem].name, benchmarks[stem].sizes, benchmarks[stem].world
    file = plan.benchmark_files[stem].resolve()
    log, sample = file.with_suffix(".log"), file.with_suffix(".npz")
    log.unlink(missing_ok=True)
    command: list[str | Path] = [sys.executable, "-m", "kernels.bench", name, "--sizes", sizes]
    try:
        if world:
            _write_sample(plan, world, SAMPLED_CHUNKS[sizes], sample)
            command += ["--sample", sample]
        wait_until_quiet(plan.checks.foreign_cores, plan.limits.quiet)
        # Run from the folder above it, `kernels` needs no installed top-level name.
        run_to_end(
            [*command, "--out", file],
            folder=paths.WORKFLOW,
            log=log,
            environment={"NUMBA_CACHE_DIR": str(paths.cache() / "numba")},
        )
    except AttemptFailed as failure:
        # The summary must follow a failed trial. The trial's next attempt runs this again.
        record = {"format": FORMAT, "benchmark": name, "not_run": str(failure)}
        paths.write_atomically(file, json.dumps(record))
    finally:
        sample.unlink(missing_ok=True)


def _write_sample(plan: Plan, world: KernelWorld, chunks: int, file: Path) -> None:
    from tickbench.worlds.sample import sample_world  # numba is slow to load

    regions = world.regions or region_folder(shared_world(plan, str(world.trial)))
    file.parent.mkdir(parents=True, exist_ok=True)
    sample_world(regions, chunks).save(file, world.name)
