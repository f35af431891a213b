"""The benchmarks of `kernels/` as jobs of the workflow."""

import json
import sys
from pathlib import Path
from typing import NamedTuple

from tickbench.base import paths
from tickbench.base.digests import digest_of, source_digest
from tickbench.base.errors import AttemptFailed, UserError, suggest
from tickbench.planning.plan import KernelWorld, Plan
from tickbench.system.child import run_to_end
from tickbench.system.host import has_gpu
from tickbench.system.usage import wait_until_quiet
from tickbench.worlds.layout import region_folder

FORMAT = 1
SAMPLED_CHUNKS = {"quick": 512, "study": 2048}
_FOLDER = paths.RESULTS / "kernels"


class Benchmark(NamedTuple):
    name: str
    sizes: str
    world: KernelWorld | None


def kernel_files(plan: Plan) -> list[Path]:
    return [_FOLDER / f"{stem}.json" for stem in _benchmarks(plan)]


def benchmark_inputs(plan: Plan, stem: str) -> list[str]:
    """The marker of the trial that makes its world, so that a new world is measured again."""
    benchmark = _benchmarks(plan).get(stem)
    trial = benchmark and benchmark.world and benchmark.world.trial
    return [plan.trials[trial].marker.as_posix()] if trial else []


def run_benchmark(plan: Plan, stem: str) -> None:
    if stem not in (benchmarks := _benchmarks(plan)):
        raise UserError(f"This config has no benchmark '{stem}'. {suggest(stem, benchmarks)}")
    name, sizes, world = benchmarks[stem]
    file = (_FOLDER / f"{stem}.json").resolve()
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


def _benchmarks(plan: Plan) -> dict[str, Benchmark]:
    """By their files' stems. These hold a digest, so that only a change has them run again."""
    if not plan.kernels:
        return {}
    source = source_digest(paths.WORKFLOW / "kernels")
    found = {}
    for entry in plan.kernels:
        for name in entry.benchmarks:
            world = plan.kernel_worlds[entry.name] if name == "storage" else None
            if world:
                reader = source_digest(paths.PACKAGE / "worlds")
                digest = digest_of([source, reader, world.name, world.digest])
            else:
                digest = digest_of([source, has_gpu()])
            found[f"{name}-{entry.sizes}-{digest}"] = Benchmark(name, entry.sizes, world)
    return found


def _write_sample(plan: Plan, world: KernelWorld, chunks: int, file: Path) -> None:
    from tickbench.workflow.runner import shared_world
    from tickbench.worlds.sample import sample_world  # numba is too slow for a dry run

    regions = world.regions or region_folder(shared_world(plan, str(world.trial)))
    file.parent.mkdir(parents=True, exist_ok=True)
    sample_world(regions, chunks).save(file, world.name)
