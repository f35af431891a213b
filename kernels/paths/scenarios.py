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


def maze(random: Generator, side: int, width: int = 1, loops: float = 0) -> Bools:
    """Corridors and walls of one width, dug depth first. Opening a share of all makes loops."""
    rooms = side // width // 2
    pitch, draws = 2 * rooms + 2, iter(random.random(rooms**2).tolist())
    undug = {2 * (row * pitch + column) for row in range(rooms) for column in range(rooms)} - {0}
    dug, trail = [0], [0]
    while trail:
        ways = [way for way in (-pitch, pitch, -1, 1) if trail[-1] + 2 * way in undug]
        if ways:
            way = ways[int(next(draws) * len(ways))]
            dug += trail[-1] + way, trail[-1] + 2 * way
            trail.append(dug[-1])
            undug.remove(dug[-1])
        else:
            trail.pop()
    walkable = random.random((pitch, pitch)) < loops
    walkable.flat[dug] = True
    return np.ascontiguousarray(walkable.repeat(width, 0).repeat(width, 1)[:side, :side])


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
    "wide": lambda random: maze(random, 128, width=2),
    "looped": lambda random: maze(random, 128, loops=0.02),
    "caves": lambda random: caves(random, 128),
    "large": lambda random: scattered(random, 512, 0.25),
}


def _drawn(map_name: str, random: Generator) -> tuple[Bools, tuple[int, int]]:
    walkable = MAPS[map_name](random)
    middle = len(walkable) // 2
    walkable[middle - 1 : middle + 2, middle - 1 : middle + 2] = True
    return walkable, (middle, middle)


def chases_on(map_name: str) -> Iterator[Chase]:
    """The cases on one map: ever more mobs after the centre, and then ever more targets."""
    random = np.random.default_rng(SEED)
    return _chases(*_drawn(map_name, random), random)


def chases_on_own(walkable: Bools) -> Iterator[Chase]:
    """The cases on a user's map: in its largest connected part,
    from the cell nearest the centre."""
    parts = label(walkable)[0]
    cells = np.argwhere(parts == np.bincount(parts[walkable]).argmax())
    row, column = cells[np.abs(2 * cells - walkable.shape).sum(axis=1).argmin()]
    return _chases(walkable, (row, column), np.random.default_rng(SEED))


def chases_like(first: Chase, map_name: str) -> Iterator[Chase]:
    """The same case without end, each time on a fresh map. A user's map gets a fresh target."""
    mobs, targets, is_own = len(first.starts), len(first.targets), map_name not in MAPS
    random = np.random.default_rng([SEED, mobs, targets])
    while True:
        walkable, centre = (
            (first.walkable, first.targets[0]) if is_own else _drawn(map_name, random)
        )
        reachable = np.argwhere(breadth_first(walkable, *centre) > 0)
        drawn = reachable[random.integers(0, len(reachable), mobs + targets)]
        goals = drawn[mobs:] if is_own or targets > 1 else np.array([centre])
        yield Chase(walkable, drawn[:mobs], goals, first.chases)


def _chases(walkable: Bools, centre: tuple[int, int], random: Generator) -> Iterator[Chase]:
    reachable = np.argwhere(breadth_first(walkable, *centre) > 0)

    def draw(count: int) -> Longs:
        return np.ascontiguousarray(reachable[random.integers(0, len(reachable), count)])

    for mobs in MOBS:
        yield Chase(walkable, draw(mobs), np.array([centre]), np.zeros(mobs, np.int64))
    starts = draw(MOBS_WITH_MANY_TARGETS)
    for targets in TARGETS:
        yield Chase(walkable, starts, draw(targets), np.arange(len(starts)) % targets)
