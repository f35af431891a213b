"""The pushing benchmark."""

from collections.abc import Callable
from functools import partial

import numpy as np

from kernels.arrays import Floats
from kernels.bench.limits import push_limits
from kernels.bench.peers import push_by_tree
from kernels.bench.timing import Contender, Record, Result, race_beside
from kernels.gpu import Device
from kernels.push import push
from kernels.push.baseline import push_baseline
from kernels.push.gpu import push_on_gpu
from kernels.push.precision import precision_loss, relative_error
from kernels.push.reference import PairSum, brute_force, sum_over_pairs
from kernels.push.scenarios import Crowd, crowds

TOLERANCE = 1e-12
# Against the reference in single precision too, so this allows only for the order of the sums.
SINGLE_TOLERANCE = 1e-4
BRUTE_FORCE_PAIRS = 256_000_000
QUICK_SIZES = {
    "pen": (100, 400, 1_600),
    "dense": (1_000, 4_000, 16_000, 64_000, 256_000),
    "spread": (1_000, 16_000, 256_000),
}
# One crowd is also moved this far out along x and z, where single precision is coarser.
MOVED_CROWD = ("dense", 16_000)
DISTANCES = (10_000, 1_000_000, 29_000_000)


def measure_push(quick: bool, gpu: Device | None, peers: bool = False) -> Record:
    cases, precision = [], []
    for crowd in crowds():
        scenario, x, y, z = crowd
        if quick and len(x) not in QUICK_SIZES[scenario]:
            continue
        case = {"scenario": scenario, "mobs": len(x)}
        single, double = _in_both_precisions(x, y, z)
        precision.append({**case, "distance": 0, **precision_loss(single, double)._asdict()})
        if (scenario, len(x)) == MOVED_CROWD:
            for distance in DISTANCES:
                loss = precision_loss(*_in_both_precisions(x + distance, y, z + distance))
                precision.append({**case, "distance": distance, **loss._asdict()})
        cases.append(case | _race(crowd, single, double, gpu, peers, 1.5 if quick else 4.0))
    return {"cases": cases, "precision": precision}


def _in_both_precisions(x: Floats, y: Floats, z: Floats) -> tuple[PairSum, PairSum]:
    return sum_over_pairs(*np.array([x, y, z], np.float32)), sum_over_pairs(x, y, z)


def _error_measure(crowd: Crowd, double: PairSum) -> Callable[[Result], float]:
    """Returns a function that gives a result's error against the sum over pairs and brute force."""
    mobs = len(crowd.x)
    chosen = np.arange(0, mobs, -(-mobs * mobs // BRUTE_FORCE_PAIRS))
    exact, summed = brute_force(*crowd[1:], chosen), np.ascontiguousarray(double.changes)
    return lambda changes: float(
        np.maximum(np.abs(changes - summed).max(), np.abs(changes[chosen] - exact).max())
    )


def _race(
    crowd: Crowd, single: PairSum, double: PairSum, gpu: Device | None, peers: bool, seconds: float
) -> dict[str, Record]:
    scenario, x, y, z = crowd
    error = _error_measure(crowd, double)
    contenders = {
        "baseline": Contender(partial(push_baseline, x, y, z), error, TOLERANCE),
        "cpu1": Contender(partial(push, x, y, z, "cpu1"), error, TOLERANCE),
        "cpu": Contender(partial(push, x, y, z, "cpu"), error, TOLERANCE),
    }
    if gpu:
        contenders["gpu"] = Contender(partial(push, x, y, z, "gpu"), error, TOLERANCE, gpu)
        contenders["gpu32"] = Contender(
            partial(push_on_gpu, x, y, z, "float32"),
            partial(relative_error, exact=single.changes),
            SINGLE_TOLERANCE,
            gpu,
        )
    tree = {"ckdtree": Contender(partial(push_by_tree, x, y, z), error, TOLERANCE)} if peers else {}
    limits = push_limits(crowd, len(double.pushing)) if peers else {}
    return race_beside(f"{scenario}, {len(x):,} mobs", contenders, tree, limits, seconds)
