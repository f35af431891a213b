"""Which chunks around a player make up its whole view."""

import functools
from typing import Literal

ViewShape = Literal["rounded", "old_rounded", "square", "even_square"]


@functools.cache
def view_offsets(shape: ViewShape, radius: int) -> list[tuple[int, int]]:
    """The chunks in view, from the player's own. The game and Minestom send one ring more."""
    side = range(-radius, radius) if shape == "even_square" else range(-radius - 1, radius + 2)
    return [(x, z) for x in side for z in side if _is_sent(shape, radius, abs(x), abs(z))]


def _is_sent(shape: ViewShape, radius: int, x: int, z: int) -> bool:
    if not shape.endswith("rounded"):
        return True
    near, far = min(x, z) - (1 if shape == "old_rounded" else 2), max(x, z) - 2
    return max(0, near) ** 2 + max(0, far) ** 2 < radius**2
