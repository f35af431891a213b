"""The kernel benchmarks that a plan asks for, each under a digest of what it measures."""

import contextlib
import json

from tickbench.base import paths
from tickbench.base.digests import digest_of, source_digest
from tickbench.planning.plan import Benchmark, Plan, benchmark_file
from tickbench.system.host import has_gpu, this_host

# Change it when a world gives another sample than before.
_SAMPLING_METHOD = "150251ed"


def stem_of(benchmark: Benchmark, source: str, with_gpu: bool, *host: str) -> str:
    world = benchmark.world
    measured = [_SAMPLING_METHOD, world.name, world.digest] if world else [with_gpu]
    return f"{benchmark.name}-{benchmark.sizes}-{digest_of([source, *measured, *host])}"


def benchmarks_here(plan: Plan) -> dict[str, Benchmark]:
    """By their files' stems."""
    if not plan.kernels:
        return {}
    source, host = source_digest(paths.WORKFLOW / "kernels"), this_host()

    def stem(benchmark: Benchmark) -> str:
        # Format 1 has no host in the name, and in the file only its processor.
        older = stem_of(benchmark, source, has_gpu())
        with contextlib.suppress(OSError, ValueError, KeyError):
            stored = json.loads(benchmark_file(plan.store, older).read_bytes())
            if stored["host"]["cpu"] == host.processor:
                return older
        return stem_of(benchmark, source, has_gpu(), host.id)

    return {stem(benchmark): benchmark for benchmark in plan.asked_benchmarks()}
