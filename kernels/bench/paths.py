"""The pathfinding benchmark. Every contender's job is each mob's path length."""

from collections.abc import Callable
from functools import cache, partial
from itertools import chain
from pathlib import Path

import numpy as np

from kernels.arrays import Bools
from kernels.backends import Backend
from kernels.bench.limits import path_limits
from kernels.bench.peers import path_peers
from kernels.bench.timing import Contender, Heat, Record, Result, race_beside
from kernels.gpu import Device
from kernels.paths import Method, path_lengths
from kernels.paths.baseline import astar_baseline, field_baseline
from kernels.paths.inputs import as_map
from kernels.paths.scenarios import MAPS, Chase, chases_like, chases_on, chases_on_own

# (mobs, targets), by map.
QUICK_SIZES = {
    "study": (
        *((mobs, 1) for mobs in (10, 100, 1_000, 10_000)),
        *((1_000, targets) for targets in (4, 16, 64, 256, 512, 1_000)),
    ),
    "open": ((1_000, 1), (1_000, 16), (1_000, 64), (1_000, 256)),
    "rooms": ((1_000, 1),),
    "maze": ((1_000, 1),),
    "wide": ((1_000, 1),),
    "looped": ((1_000, 1),),
    "caves": ((1_000, 1),),
    "large": ((100, 1),),
    "own": ((100, 1),),
}


def read_map(file: Path) -> Bools:
    try:
        walkable = as_map(np.load(file)).view(np.bool_)
        if not (walkable[1:] & walkable[:-1]).any():
            raise ValueError("no open cell is below another")
    except (OSError, EOFError, ValueError) as error:
        raise ValueError(f"{file} is not a map: {error}") from None
    return walkable


def measure_paths(
    quick: bool, gpu: Device | None, peers: bool = False, own_map: Bools | None = None
) -> Record:
    maps = {name: chases_on(name) for name in MAPS}
    maps |= {} if own_map is None else {"own": chases_on_own(own_map)}
    cases = []
    for name, chases in maps.items():
        for chase in chases:
            mobs, targets = len(chase.starts), len(chase.targets)
            if quick and (mobs, targets) not in QUICK_SIZES[name]:
                continue
            case = {"map": name, "side": len(chase.walkable), "mobs": mobs, "targets": targets}
            title = f"{name} map, {mobs:,} mobs, {targets:,} targets"
            cases.append(case | _race(title, chase, name, gpu, peers, 0.4 if quick else 1.0))
    return {"cases": cases}


def _race(
    title: str, first: Chase, map_name: str, gpu: Device | None, peers: bool, seconds: float
) -> Record:
    has_peers, lengths = peers and len(first.targets) == 1, field_baseline(*first)

    def heat(chase: Chase) -> tuple[Heat, Heat]:
        reference = cache(partial(field_baseline, *chase))

        def error(result: Result) -> float:
            return float(np.abs(result - reference()).max())

        rivals = path_peers(chase) if has_peers else {}
        return _contenders(chase, error, gpu), {
            n: Contender(r, error, 0) for n, r in rivals.items()
        }

    heats = map(heat, chain([first], chases_like(first, map_name)))
    limits = path_limits(first, int(lengths.sum())) if has_peers else {}
    return {"mean_length": float(lengths.mean()), **race_beside(title, heats, limits, seconds)}


def _contenders(
    chase: Chase, error: Callable[[Result], float], gpu: Device | None
) -> dict[str, Contender]:
    walkable, starts, targets, chases = chase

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
    contenders["shared_cpu1"] = tuned("shared", "cpu1")
    if gpu:
        contenders["field_gpu"] = tuned("field", "gpu")
    return contenders
