"""The pushing benchmark."""

from functools import cache, partial
from itertools import chain

import numpy as np

from kernels.arrays import Floats
from kernels.bench.limits import push_limits
from kernels.bench.peers import push_by_tree
from kernels.bench.timing import Contender, Heat, Record, Result, race_beside
from kernels.gpu import Device
from kernels.push import push
from kernels.push.baseline import push_baseline
from kernels.push.gpu import push_on_gpu
from kernels.push.precision import precision_loss, relative_error
from kernels.push.reference import PairSum, brute_force, sum_over_pairs
from kernels.push.scenarios import Crowd, crowds, crowds_like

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
        cases.append(case | _race(crowd, len(double.pushing), gpu, peers, 1.5 if quick else 4.0))
    return {"cases": cases, "precision": precision}


def _in_both_precisions(x: Floats, y: Floats, z: Floats) -> tuple[PairSum, PairSum]:
    return sum_over_pairs(*np.array([x, y, z], np.float32)), sum_over_pairs(x, y, z)


def _race(
    first: Crowd, pairs: int, gpu: Device | None, peers: bool, seconds: float
) -> dict[str, Record]:
    heats = (
        _heat(crowd, crowd is first, gpu, peers) for crowd in chain([first], crowds_like(first))
    )
    limits = push_limits(first, pairs) if peers else {}
    return race_beside(f"{first.scenario}, {len(first.x):,} mobs", heats, limits, seconds)


def _heat(crowd: Crowd, by_brute_force: bool, gpu: Device | None, peers: bool) -> tuple[Heat, Heat]:
    _, x, y, z = crowd
    chosen = np.arange(0, len(x) * by_brute_force, -(-len(x) * len(x) // BRUTE_FORCE_PAIRS))
    summed = cache(lambda: np.ascontiguousarray(sum_over_pairs(x, y, z).changes))
    exact = brute_force(x, y, z, chosen)

    def error(changes: Result) -> float:
        differences = changes - summed(), changes[chosen] - exact
        return float(np.max([np.abs(each).max(initial=0) for each in differences]))

    def single_error(changes: Result) -> float:
        return relative_error(changes, sum_over_pairs(*np.array([x, y, z], np.float32)).changes)

    contenders = {
        "baseline": Contender(partial(push_baseline, x, y, z), error, TOLERANCE),
        "cpu1": Contender(partial(push, x, y, z, "cpu1"), error, TOLERANCE),
        "cpu": Contender(partial(push, x, y, z, "cpu"), error, TOLERANCE),
    }
    if gpu:
        contenders["gpu"] = Contender(partial(push, x, y, z, "gpu"), error, TOLERANCE, gpu)
        single = partial(push_on_gpu, x, y, z, "float32")
        contenders["gpu32"] = Contender(single, single_error, SINGLE_TOLERANCE, gpu)
    tree = {"ckdtree": Contender(partial(push_by_tree, x, y, z), error, TOLERANCE)} if peers else {}
    return contenders, tree
