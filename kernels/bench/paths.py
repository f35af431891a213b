"""The pathfinding benchmark. Every contender's job is each mob's path length."""

from functools import partial

import numpy as np

from kernels.backends import Backend
from kernels.bench.timing import Contender, Record, Result, race
from kernels.gpu import Device
from kernels.paths import Method, path_lengths
from kernels.paths.baseline import astar_baseline, field_baseline
from kernels.paths.scenarios import MAPS, Chase, chases_on

# (mobs, targets), by map.
QUICK_SIZES = {
    "study": (
        *((mobs, 1) for mobs in (10, 100, 1_000, 10_000)),
        *((1_000, targets) for targets in (4, 16, 64, 256, 512, 1_000)),
    ),
    "open": ((1_000, 1), (1_000, 16), (1_000, 64), (1_000, 256)),
    "rooms": ((1_000, 1),),
    "maze": ((1_000, 1),),
    "large": ((100, 1),),
}


def measure_paths(quick: bool, gpu: Device | None) -> Record:
    cases = []
    for name in MAPS:
        for chase in chases_on(name):
            mobs, targets = len(chase.starts), len(chase.targets)
            if quick and (mobs, targets) not in QUICK_SIZES[name]:
                continue
            lengths = field_baseline(*chase)
            title = f"{name} map, {mobs:,} mobs, {targets:,} targets"
            backends = race(title, _contenders(chase, lengths, gpu), 0.4 if quick else 1.0)
            cases.append(
                {
                    "map": name,
                    "side": len(chase.walkable),
                    "mobs": mobs,
                    "targets": targets,
                    "mean_length": float(lengths.mean()),
                    "backends": backends,
                }
            )
    return {"cases": cases}


def _contenders(chase: Chase, lengths: Result, gpu: Device | None) -> dict[str, Contender]:
    walkable, starts, targets, chases = chase

    def error(result: Result) -> float:
        return float(np.abs(result - lengths).max())

    def tuned(method: Method, backend: Backend) -> Contender:
        arguments = walkable, starts, targets, chases if len(targets) > 1 else None
        run = partial(path_lengths, *arguments, method=method, backend=backend)
        return Contender(run, error, 0, gpu if backend == "gpu" else None)

    contenders = {}
    # The study had a single target, so the baselines are timed for that case only.
    if len(targets) == 1:
        contenders["astar_baseline"] = Contender(partial(astar_baseline, *chase), error, 0)
        contenders["field_baseline"] = Contender(partial(field_baseline, *chase), error, 0)
    for method in ("astar", "field"):
        for backend in ("cpu1", "cpu"):
            contenders[f"{method}_{backend}"] = tuned(method, backend)
    if gpu:
        contenders["field_gpu"] = tuned("field", "gpu")
    return contenders
