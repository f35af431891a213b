"""The kernel benchmarks that a plan asks for, each under a digest of what it measures."""

from tickbench.base import paths
from tickbench.base.digests import digest_of, source_digest
from tickbench.planning.plan import Benchmark, Plan
from tickbench.system.host import has_gpu, this_host

# Change it when a world gives another sample than before.
_SAMPLING_METHOD = "150251ed"


def stem_of(benchmark: Benchmark, source: str, with_gpu: bool, *host: str) -> str:
    world = benchmark.world
    measured = [_SAMPLING_METHOD, world.name, world.digest] if world else [with_gpu]
    return f"{benchmark.name}-{benchmark.sizes}-{digest_of([source, *measured, *host])}"


def benchmarks_here(plan: Plan) -> dict[str, Benchmark]:
    """The benchmarks that the plan asks of this machine, by their files' stems."""
    if not plan.kernels:
        return {}
    source, host = source_digest(paths.WORKFLOW / "kernels"), this_host().id
    return {stem_of(each, source, has_gpu(), host): each for each in plan.asked_benchmarks()}
