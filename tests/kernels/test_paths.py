from collections import deque
from itertools import islice
from typing import Any

import numpy as np
import pytest
from numpy.random import default_rng

from kernels.arrays import Bools, Ints
from kernels.backends import Backend
from kernels.paths import Method, flow_field, path_lengths
from kernels.paths.baseline import astar_baseline, breadth_first, field_baseline
from kernels.paths.scenarios import MAPS, chases_on, maze

SHAPES = [(1, 1), (1, 300), (300, 1), (7, 31), (9, 64), (16, 65), (33, 127), (8, 128), (20, 259)]


def plain_search(walkable: Bools, target: Any) -> Ints:
    unseen = set(map(tuple, np.argwhere(walkable).tolist())) - {tuple(target)}
    steps = np.full(walkable.shape, -1, np.int32)
    queue = deque([(int(target[0]), int(target[1]), 0)])
    while queue:
        row, column, distance = queue.popleft()
        steps[row, column] = distance
        for cell in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
            if cell in unseen:
                unseen.remove(cell)
                queue.append((*cell, distance + 1))
    return steps


def random_chase(shape: tuple[int, int], walls: float) -> tuple[tuple[Any, ...], Ints]:
    random = default_rng(shape)
    walkable = random.random(shape) >= walls
    walkable[0, 0] = True
    starts, targets = (random.choice(np.argwhere(walkable), count) for count in (60, 5))
    chases = random.integers(1, 5, 60)  # Nobody is after the first target.
    fields = np.array([plain_search(walkable, target) for target in targets])
    return (walkable, starts, targets, chases), fields[chases, *starts.T]


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_field_matches_a_plain_search(shape: tuple[int, int], backend: Backend) -> None:
    random = default_rng(shape)
    for walls in (0, 0.2, 0.4, 0.9):
        for target in (0, 0), (shape[0] - 1, shape[1] - 1), tuple(random.integers(shape)):
            walkable = random.random(shape) >= walls
            walkable[target] = True
            field = flow_field(walkable, target, backend=backend)
            np.testing.assert_array_equal(field, plain_search(walkable, target), strict=True)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["study", "rooms", "maze"])
def test_field_on_the_benchmarks_maps(name: str, backend: Backend) -> None:
    walkable = MAPS[name](default_rng(1))
    target = np.argwhere(walkable)[4000]
    field = flow_field(walkable, target, backend=backend)
    np.testing.assert_array_equal(field, plain_search(walkable, target))


@pytest.mark.slow
@pytest.mark.parametrize("shape", [(330, 400), (3, 9000)])
def test_field_beyond_shared_memory_and_bit_planes(
    shape: tuple[int, int], backend: Backend
) -> None:
    walkable = default_rng(2).random(shape) > 0.2
    walkable[1] = True
    field = flow_field(walkable, (1, 5), backend=backend)
    np.testing.assert_array_equal(field, plain_search(walkable, (1, 5)))


@pytest.mark.slow
@pytest.mark.parametrize("method", ["field", "astar", "shared"])
@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (25, 25), (12, 140), (70, 66)])
def test_lengths_match_a_plain_search(
    shape: tuple[int, int], method: Method, backend: Backend
) -> None:
    if method != "field" and backend == "gpu":
        with pytest.raises(ValueError, match="the GPU has only the field"):
            path_lengths([[1]], [(0, 0)], (0, 0), method=method, backend=backend)
        return
    for walls in (0, 0.25, 0.42):
        (walkable, starts, targets, chases), expected = random_chase(shape, walls)
        lengths = path_lengths(walkable, starts, targets, chases, method=method, backend=backend)
        np.testing.assert_array_equal(lengths, expected, strict=True)
        lengths = path_lengths(walkable, starts, targets[0], method=method, backend=backend)
        np.testing.assert_array_equal(lengths, plain_search(walkable, targets[0])[*starts.T])
        assert path_lengths(walkable, [], targets, method=method, backend=backend).shape == (0,)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["field", "astar", "shared"])
@pytest.mark.parametrize("backend", ["cpu1", "cpu"], indirect=True)
def test_mazes_with_loops_gaps_and_rings(method, backend):
    ring = np.pad(np.zeros((9, 9), bool), 1, constant_values=True)
    for seed in range(40):
        random = default_rng(seed)
        whole = maze(random, int(random.integers(14, 70)), width=1 + seed // 28)
        walkable = whole[seed % 2 :, : 12 + 2 * seed].copy()
        walkable |= random.random(walkable.shape) < (0, 0.002, 0.01, 0.05)[seed % 4]
        walkable &= random.random(walkable.shape) >= (0, 0, 0.004)[seed % 3]
        if seed % 5 == 0:
            walkable[:12, :12] = np.pad(ring, (0, 1))
        starts, targets = np.argwhere(walkable), random.choice(np.argwhere(walkable), 3)
        chases = random.integers(0, 3, len(starts))
        fields = np.array([plain_search(walkable, target) for target in targets])
        lengths = path_lengths(walkable, starts, targets, chases, method=method, backend=backend)
        np.testing.assert_array_equal(lengths, fields[chases, *starts.T], f"seed {seed}")


@pytest.mark.slow
@pytest.mark.parametrize("shape", [(150, 300), (600, 130), (40, 1500)])
def test_fronts_that_leave_a_block_and_come_back(shape):
    random = default_rng(shape)
    for walls in (0.1, 0.3, 0.36):
        walkable = random.random(shape) >= walls
        walkable[shape[0] // 2, : -shape[1] // 8] = False
        starts, targets = (random.choice(np.argwhere(walkable), count) for count in (200, 4))
        for target in targets:
            expected = breadth_first(walkable, *target)
            np.testing.assert_array_equal(flow_field(walkable, target), expected)
            np.testing.assert_array_equal(
                path_lengths(walkable, starts, target), expected[*starts.T]
            )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "target", "message"),
    [
        ((5, 5), (0, 0), r"start \(5, 5\) is in a wall"),
        ((0, -1), (0, 0), r"start \(0, -1\) is off"),
        ((2**40, 0), (0, 0), "is off the 40 x 40 map"),
        ((0, 0), (40, 0), r"target \(40, 0\) is off"),
    ],
)
def test_one_target_refuses_closed_cells(start, target, message):
    walkable = np.ones((40, 40), bool)
    walkable[5, 5] = False
    with pytest.raises(ValueError, match=message):
        path_lengths(walkable, [(1, 1), start], target)


@pytest.mark.slow
@pytest.mark.parametrize("walls", [0.1, 0.42])
def test_the_baselines_are_right(walls: float) -> None:
    chase, expected = random_chase((30, 45), walls)
    np.testing.assert_array_equal(astar_baseline(*chase), expected)
    np.testing.assert_array_equal(field_baseline(*chase), expected)


@pytest.mark.slow
def test_the_study_map_gives_the_published_mean_lengths() -> None:
    means = [path_lengths(*chase[:3]).mean() for chase in islice(chases_on("study"), 4)]
    assert means == pytest.approx([69.7, 61.89, 66.662, 66.6224])


@pytest.mark.slow
def test_takes_lists_numbers_and_strided_maps() -> None:
    assert flow_field([[2, 0.5, 0, 1]], (0, 0)).tolist() == [[0, 1, -1, -1]]
    assert flow_field(np.ones((2, 3), bool).T, [2, 0]).tolist() == [[2, 3], [1, 2], [0, 1]]


@pytest.mark.parametrize(
    ("walkable", "target", "message"),
    [
        ([[1, 0]], (0, 1), r"target \(0, 1\) is in a wall"),
        ([[1, 1]], (1, 0), r"target \(1, 0\) is off the 1 x 2 map"),
        ([[1, 1]], (0, -1), "off the 1 x 2 map"),
        ([[1, 1]], (0, 0.5), "target must hold integers"),
        ([[1, 1]], (0, 0, 0), r"\(row, column\) pair"),
        ([[1, 1]], [(0, 0), (0, 1)], "one target; got 2"),
        ([[1, np.nan]], (0, 0), "no NaN"),
        ([1, 1], (0, 0), "two-dimensional"),
        ([[]], (0, 0), "two-dimensional"),
    ],
)
def test_field_refuses_bad_input(walkable: Any, target: Any, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        flow_field(walkable, target)


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"starts": [(0, 2)]}, r"start \(0, 2\) is in a wall"),
        ({"starts": [(9, 0)]}, "off the 1 x 3 map"),
        ({"chases": None}, "chases must say which"),
        ({"chases": [0, 1]}, "equal lengths"),
        ({"chases": [2]}, "indices into the 2 targets"),
        ({"chases": [-1]}, "indices into the 2 targets"),
        ({"method": "guess"}, "method must be field or astar"),
    ],
)
def test_lengths_refuse_bad_input(changed: dict[str, Any], message: str) -> None:
    valid: dict[str, Any] = {"starts": [(0, 0)], "targets": [(0, 0), (0, 1)], "chases": [1]}
    with pytest.raises(ValueError, match=message):
        path_lengths([[1, 1, 0]], **(valid | changed))
