"""Which chunks around a player make up its whole view."""

import functools
from typing import Literal

ViewShape = Literal["rounded", "square", "even_square"]


@functools.cache
def view_offsets(shape: ViewShape, radius: int) -> list[tuple[int, int]]:
    """From the player's chunk. The game and Minestom send one ring beyond the view distance."""
    side = range(-radius, radius) if shape == "even_square" else range(-radius - 1, radius + 2)
    return [
        (x, z)
        for x in side
        for z in side
        if shape != "rounded" or max(0, abs(x) - 2) ** 2 + max(0, abs(z) - 2) ** 2 < radius**2
    ]
