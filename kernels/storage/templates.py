"""Structure templates: a full copy for each palette, or one array of blocks that all share."""

import numpy as np

from kernels.jit import compiled
from kernels.storage.store import Values, checked

SIDE = 48
"""The side of the cube in which a template is placed, as in a structure block."""
PROPERTIES = 8
"""A state's description has this many numbers: its block, and then its properties."""


class Template:
    def __init__(self, blocks: Values, palettes: Values, is_shared: bool) -> None:
        """`blocks` has rows of x, y, z and a place in each of the `palettes` of descriptions."""
        if blocks.shape[1:] != (4,) or palettes.shape[2:] != (PROPERTIES,):
            raise ValueError(f"blocks must be rows of 4, and descriptions rows of {PROPERTIES}")
        places = checked(blocks[:, :3], SIDE, np.uint16, "positions")
        indices = checked(blocks[:, 3], palettes.shape[1], np.uint16, "indices")
        self._is_shared = is_shared
        if is_shared:
            self._blocks, self._palettes = np.column_stack([places, indices]), palettes.copy()
        else:
            self._blocks = np.stack([np.hstack([places, each[indices]]) for each in palettes])
            self._palettes = palettes[:0].copy()

    @property
    def nbytes(self) -> int:
        return self._blocks.nbytes + self._palettes.nbytes

    def place(self, palette: int) -> Values:
        """The cube's state numbers, with the template in it."""
        cube = np.zeros((SIDE,) * 3, np.uint16)
        if self._is_shared:
            descriptions = self._palettes[palette]
            _place_shared(self._blocks, descriptions, np.empty(len(descriptions), np.uint16), cube)
        else:
            _place_copied(self._blocks[palette], cube)
        return cube


@compiled
def _state_of(row: Values, first: int) -> int:
    state = 0
    for at in range(first, first + PROPERTIES):
        state = 31 * state + row[at] & 0xFFFF
    return state


@compiled
def _place_copied(blocks: Values, cube: Values) -> None:
    for block in blocks:
        cube[block[0], block[1], block[2]] = _state_of(block, 3)


@compiled
def _place_shared(blocks: Values, descriptions: Values, states: Values, cube: Values) -> None:
    for at in range(len(descriptions)):
        states[at] = _state_of(descriptions[at], 0)
    for block in blocks:
        cube[block[0], block[1], block[2]] = states[block[3]]
