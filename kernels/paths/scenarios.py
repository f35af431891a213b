"""Maps, and mobs on them. `study` is the study's own, drawn in its order from its seed."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from scipy.ndimage import label

from kernels.arrays import Bools, Longs
from kernels.paths.baseline import breadth_first

SEED = 20260927
MOBS = (10, 100, 1_000, 10_000)
TARGETS = (2, 4, 8, 16, 32, 64, 128, 256, 512, 1_000)
MOBS_WITH_MANY_TARGETS = 1_000


class Chase(NamedTuple):
    walkable: Bools
    starts: Longs
    targets: Longs
    chases: Longs


def scattered(random: Generator, side: int, walls: float) -> Bools:
    return random.random((side, side)) > walls


def rooms(random: Generator, side: int, room: int) -> Bools:
    """A map of square rooms, with a door at a random place in each wall."""
    walkable = np.ones((side, side), np.bool_)
    walkable[room - 1 :: room] = walkable[:, room - 1 :: room] = False
    for wall in range(room - 1, side - 1, room):
        for corner in range(0, side, room):
            walkable[wall, corner + random.integers(room - 1)] = True
            walkable[corner + random.integers(room - 1), wall] = True
    return walkable


def maze(random: Generator, side: int) -> Bools:
    """Corridors one cell wide without loops, dug depth first."""
    walkable = np.zeros((side, side), np.bool_)
    walkable[0, 0] = True
    trail = [(0, 0)]
    while trail:
        row, column = trail[-1]
        around = (row - 2, column), (row + 2, column), (row, column - 2), (row, column + 2)
        undug = [to for to in around if min(to) >= 0 and max(to) < side and not walkable[to]]
        if undug:
            to = undug[random.integers(len(undug))]
            walkable[to] = walkable[(row + to[0]) // 2, (column + to[1]) // 2] = True
            trail.append(to)
        else:
            trail.pop()
    return walkable


def caves(random: Generator, side: int) -> Bools:
    """A map of caves: noise, smoothed four times by the majority of each cell's nine neighbours."""
    walkable = scattered(random, side, 0.43)
    for _ in range(4):
        walkable = sliding_window_view(np.pad(walkable, 1), (3, 3)).sum(axis=(2, 3)) >= 5
    return walkable


MAPS: dict[str, Callable[[Generator], Bools]] = {
    "study": lambda random: scattered(random, 128, 0.25),
    "open": lambda random: scattered(random, 128, 0.05),
    "rooms": lambda random: rooms(random, 128, 16),
    "maze": lambda random: maze(random, 128),
    "caves": lambda random: caves(random, 128),
    "large": lambda random: scattered(random, 512, 0.25),
}


def chases_on(map_name: str) -> Iterator[Chase]:
    """The cases on one map: ever more mobs after the centre, and then ever more targets."""
    random = np.random.default_rng(SEED)
    walkable = MAPS[map_name](random)
    middle = len(walkable) // 2
    walkable[middle - 1 : middle + 2, middle - 1 : middle + 2] = True
    return _chases(walkable, (middle, middle), random)


def chases_on_own(walkable: Bools) -> Iterator[Chase]:
    """The cases on a user's map: in its largest connected part,
    from the cell nearest the centre."""
    parts = label(walkable)[0]
    cells = np.argwhere(parts == np.bincount(parts[walkable]).argmax())
    row, column = cells[np.abs(2 * cells - walkable.shape).sum(axis=1).argmin()]
    return _chases(walkable, (row, column), np.random.default_rng(SEED))


def _chases(walkable: Bools, centre: tuple[int, int], random: Generator) -> Iterator[Chase]:
    reachable = np.argwhere(breadth_first(walkable, *centre) > 0)

    def draw(count: int) -> Longs:
        return np.ascontiguousarray(reachable[random.integers(0, len(reachable), count)])

    for mobs in MOBS:
        yield Chase(walkable, draw(mobs), np.array([centre]), np.zeros(mobs, np.int64))
    starts = draw(MOBS_WITH_MANY_TARGETS)
    for targets in TARGETS:
        yield Chase(walkable, starts, draw(targets), np.arange(len(starts)) % targets)
