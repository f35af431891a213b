import math
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import Any

import numpy as np
import pytest
from numpy.random import Generator, default_rng

from kernels.arrays import Floats
from kernels.backends import Backend
from kernels.push import push
from kernels.push.baseline import push_baseline
from kernels.push.precision import precision_loss
from kernels.push.reference import brute_force, sum_over_pairs
from kernels.push.scenarios import crowds


def every_pair(x: Floats, y: Floats, z: Floats) -> Floats:
    dx, dy, dz = (axis[None, :] - axis[:, None] for axis in (x, y, z))
    distance = np.maximum(abs(dx), abs(dz))
    pushes = (distance < 0.6) & (abs(dy) < 1.95) & (distance >= 0.01)
    root = np.sqrt(np.where(pushes, distance, 1))
    scale = pushes * -0.1 * np.minimum(1, 1 / root) / root
    return np.column_stack([(scale * dx).sum(1), (scale * dz).sum(1)])


def box(random: Generator, mobs: int, *sides: float) -> Floats:
    return random.random((3, mobs)) * np.array(sides)[:, None]


def far_groups(random: Generator, mobs: int) -> Floats:
    centres = random.uniform(-3e7, 3e7, (3, 40)) * [[1], [0], [1]]
    return box(random, mobs, 2, 3, 2) + centres[:, random.integers(40, size=mobs)]


LAYOUTS: dict[str, Callable[[Generator, int], Floats]] = {
    "pen": lambda random, mobs: box(random, mobs, 4, 0.5, 4),
    "dense": lambda random, mobs: box(random, mobs, math.sqrt(mobs / 4), 0, math.sqrt(mobs / 4)),
    "storeys": lambda random, mobs: box(random, mobs, 6, 8, 6) - 3,
    "thin": lambda random, mobs: box(random, mobs, 60, 2, 60) - 30,
    "world's edge": lambda random, mobs: box(random, mobs, 9, 3, 9) + np.c_[[-3e7, -64, 3e7]],
    "far groups": far_groups,
    "thin and tall": lambda random, mobs: box(random, mobs, 25, 70, 25) - 1e7,
    "thin, then a throng": lambda random, mobs: np.hstack(
        [box(random, mobs // 2, 40, 3, 40), box(random, mobs - mobs // 2, 2, 3, 2)]
    ),
    "thin, on the limits": lambda random, mobs: (
        random.integers(-25, 25, (3, mobs)) * np.c_[[0.6, 0.975, 0.6]]
        + random.choice([0, 1e-9, 0.01], (3, mobs))
    ),
    "dense and tall": lambda random, mobs: box(random, mobs, 11, 130, 11) - 9e7,
    "dense, on the limits": lambda random, mobs: (
        random.integers(-9, 9, (3, mobs)) * np.c_[[0.6, 0.65, 0.6]]
        + random.choice([0, 1e-9, 0.01], (3, mobs))
    ),
    "dense, with a pen": lambda random, mobs: np.hstack(
        [box(random, mobs - mobs // 8, 12, 3, 12), box(random, mobs // 8, 1, 3, 1)]
    ),
    "line along x": lambda random, mobs: box(random, mobs, mobs, 0, 0),
    "line along z": lambda random, mobs: box(random, mobs, 0, 0, mobs),
    "one spot": lambda random, mobs: box(random, mobs, 0.02, 0, 0.02),
    "on the limits": lambda random, mobs: (
        random.integers(-9, 9, (3, mobs)) * np.c_[[0.3, 0.975, 0.6]]
        + random.choice([0, 0.01], (3, mobs))
    ),
}
# On the CPU, these sides make the crowd thin, wind it round the ring, and have it sifted.
LARGE_CROWDS = [(300, "shim"), (300, "gpu"), *product((300, 225, 130), ("cpu1", "cpu"))]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_matches_brute_force(layout: str, backend: Backend) -> None:
    random = default_rng(1)
    for mobs in (500, 1, 2, 8, 17, 130, 257, 700):
        x, y, z = LAYOUTS[layout](random, mobs)
        changes = push(x, y, z, backend=backend)
        assert changes.dtype == np.float64
        np.testing.assert_allclose(changes, every_pair(x, y, z), rtol=0, atol=1e-12)


def test_finds_neighbours_across_the_seam_of_the_ring(backend: Backend) -> None:
    """A line of mobs longer than the ring meets the seam wherever that is."""
    x = np.arange(1_024) * 0.59 + default_rng(7).uniform(0, 0.02, 1_024)
    z = default_rng(8).uniform(0, 0.7, 1_024)
    expected = every_pair(x, 0 * x, z)
    np.testing.assert_allclose(push(x, 0 * x, z, backend=backend), expected, rtol=0, atol=1e-12)


def test_neighbours_move_apart(backend: Backend) -> None:
    changes = push([0, 0.25], [0, 1], [0, -0.1], backend=backend)
    np.testing.assert_allclose(changes, [[-0.05, 0.02], [0.05, -0.02]], rtol=1e-15)


def test_no_mobs(backend: Backend) -> None:
    assert push([], [], [], backend=backend).shape == (0, 2)


def test_takes_strided_and_single_precision_input() -> None:
    positions = np.asfortranarray(box(default_rng(2), 99, 3, 3, 3), np.float32)
    expected = every_pair(*positions.astype(np.float64))
    np.testing.assert_allclose(push(*positions, backend="cpu1"), expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf, 1e300])
@pytest.mark.parametrize(("axis", "mob"), [(0, 0), (1, 19), (2, 299)])
def test_names_a_bad_coordinate(value: float, axis: int, mob: int, backend: Backend) -> None:
    positions = box(default_rng(3), 300, 4, 4, 4)
    positions[axis, mob] = value
    with pytest.raises(ValueError, match=rf"{'xyz'[axis]}\[{mob}\] is .*must be finite"):
        push(*positions, backend=backend)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 1], [0], [0, 1]), "equal lengths; got 2, 1, 2"),
        (([[0]], [0], [0]), "x must be a one-dimensional"),
        (([0], ["high"], [0]), "y must be .* real numbers"),
        (([0], [0], [0], "tpu"), "backend must be one of cpu1, cpu, gpu"),
    ],
)
def test_refuses_bad_arguments(arguments: tuple[Any, ...], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        push(*arguments)


def test_memory_follows_the_mobs_and_not_the_area() -> None:
    x, y, z = far_groups(default_rng(4), 20_000)
    push(x, y, z, backend="cpu1")
    tracemalloc.start()
    with ThreadPoolExecutor(1) as fresh_thread:  # It has no workspace yet.
        fresh_thread.submit(push, x, y, z, "cpu1").result()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 16 * len(x) < peak < 150 * len(x)


def test_counts_the_neighbours_that_single_precision_changes() -> None:
    # At 2 ** 20, single precision has steps of 1/8: 0.61 becomes 0.5, and 0.59 becomes 0.625.
    x = 2.0**20 + np.array([0.07, 0.68, 10, 10.59, 20, 20.25])
    positions = np.array([x, 0 * x, 0 * x])
    loss = precision_loss(sum_over_pairs(*positions.astype(np.float32)), sum_over_pairs(*positions))
    assert loss[1:] == (2, 2, 4)
    assert loss.worst_error == pytest.approx(1)


@pytest.mark.slow
def test_the_scenarios_reproduce_a_published_error() -> None:
    crowd = next(c for c in crowds() if (c.scenario, len(c.x)) == ("dense", 64_000))
    single = sum_over_pairs(*np.array(crowd[1:], np.float32))
    loss = precision_loss(single, sum_over_pairs(*crowd[1:]))
    assert loss.worst_error == pytest.approx(0.1075157, rel=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["pen", "storeys", "world's edge", "on the limits"])
def test_the_benchmarks_yardsticks_are_right(layout: str) -> None:
    x, y, z = LAYOUTS[layout](default_rng(5), 400)
    for changes in (
        push_baseline(x, y, z),
        brute_force(x, y, z, np.arange(400)),
        sum_over_pairs(x, y, z).changes,
    ):
        np.testing.assert_allclose(changes, every_pair(x, y, z), rtol=0, atol=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize(("side", "backend"), LARGE_CROWDS, indirect=["backend"])
def test_a_large_crowd(side: int, backend: Backend) -> None:
    x, y, z = box(default_rng(6), 70_000, side, 4, side) - 150
    expected = sum_over_pairs(x, y, z).changes
    np.testing.assert_allclose(push(x, y, z, backend=backend), expected, rtol=0, atol=1e-12)


@pytest.mark.slow
def test_threads_and_concurrent_callers_change_no_bit() -> None:
    layouts = [
        box(default_rng(seed), 30_000, side, 3, side) for seed, side in enumerate((25, 80, 80, 300))
    ]
    backends: tuple[Backend, ...] = ("cpu1", "cpu")
    with ThreadPoolExecutor(4) as pool:
        calls = [(at, pool.submit(push, *at, name)) for at in layouts for name in backends]
    for positions, call in calls:
        np.testing.assert_array_equal(call.result(), push(*positions, backend="cpu1"))
