"""The benchmarks of `kernels/` as jobs of the workflow."""

import sys
from pathlib import Path

from tickbench import paths
from tickbench.digests import digest_of, source_digest
from tickbench.plan import Plan
from tickbench.system.child import run_to_end
from tickbench.system.host import has_gpu
from tickbench.system.usage import wait_until_quiet


def kernel_files(plan: Plan) -> list[Path]:
    """Named by a digest, so that they are measured again only when the kernels change."""
    if not plan.kernels:
        return []
    digest = digest_of([source_digest(paths.WORKFLOW / "kernels"), has_gpu()])
    names = (f"{name}-{each.sizes}" for each in plan.kernels for name in each.benchmarks)
    return [paths.RESULTS / "kernels" / f"{name}-{digest}.json" for name in dict.fromkeys(names)]


def run_benchmark(plan: Plan, stem: str) -> None:
    benchmark, sizes, _ = stem.split("-")
    file = (paths.RESULTS / "kernels" / f"{stem}.json").resolve()
    log = file.with_suffix(".log")
    log.unlink(missing_ok=True)
    wait_until_quiet(plan.checks.foreign_cores, plan.limits.quiet)
    # Run from the folder above it, `kernels` needs no installed top-level name.
    run_to_end(
        [sys.executable, "-m", "kernels.bench", benchmark, "--sizes", sizes, "--out", file],
        folder=paths.WORKFLOW,
        log=log,
        environment={"NUMBA_CACHE_DIR": str(paths.cache() / "numba")},
    )
