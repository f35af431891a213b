"""A binary heap of cells, least key first."""

from kernels.arrays import Ints
from kernels.jit import inlined


@inlined
def heap_push(keys: Ints, cells: Ints, size: int, key: int, cell: int) -> None:
    at = size
    while at > 0 and keys[(at - 1) // 2] > key:
        keys[at], cells[at] = keys[(at - 1) // 2], cells[(at - 1) // 2]
        at = (at - 1) // 2
    keys[at], cells[at] = key, cell


@inlined
def heap_pop(keys: Ints, cells: Ints, size: int) -> int:
    """Removes and returns the cell with the least key. `size` is the heap's size afterwards."""
    top, key, cell = cells[0], keys[size], cells[size]
    at = 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and keys[child + 1] < keys[child]:
            child += 1
        if keys[child] >= key:
            break
        keys[at], cells[at] = keys[child], cells[child]
        at = child
    keys[at], cells[at] = key, cell
    return int(top)
