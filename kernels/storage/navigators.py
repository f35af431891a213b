"""Pathfinders' open heaps: room for 1,024 nodes each from the start, or room that doubles."""

import numpy as np
from numpy.typing import NDArray

from kernels.jit import compiled

MOST_NODES, _FIRST_ROOM = 1024, 16
Nodes = NDArray[np.int64]


class Navigators:
    def __init__(self, count: int, grows: bool) -> None:
        self._heaps = [np.zeros(0 if grows else MOST_NODES, np.int64) for _ in range(count)]

    @property
    def nbytes(self) -> int:
        return sum(heap.nbytes for heap in self._heaps)

    def search(self, navigator: int, nodes: Nodes) -> Nodes:
        """Opens the nodes, and returns them in the order in which a search would close them."""
        if len(nodes) > MOST_NODES:
            raise ValueError(f"a search opens at most {MOST_NODES:,} nodes")
        heap, size = self._heaps[navigator], 0
        while (size := _push(heap, size, nodes)) < len(nodes):
            heap = np.concatenate([heap, np.empty(max(_FIRST_ROOM, len(heap)), np.int64)])
        self._heaps[navigator], closed = heap, np.empty_like(nodes)
        _pop_all(heap, closed)
        return closed


@compiled
def _push(heap: Nodes, size: int, nodes: Nodes) -> int:
    """Pushes the nodes from `size` on, as far as there is room."""
    end = min(len(heap), len(nodes))
    for last in range(size, end):
        hole = last
        while hole and heap[hole - 1 >> 1] > nodes[last]:
            heap[hole], hole = heap[hole - 1 >> 1], hole - 1 >> 1
        heap[hole] = nodes[last]
    return end


@compiled
def _pop_all(heap: Nodes, closed: Nodes) -> None:
    for turn in range(len(closed)):
        size, hole = len(closed) - turn - 1, 0
        closed[turn], moved = heap[0], heap[size]
        while 2 * hole + 1 < size:
            child = 2 * hole + 1
            child += child + 1 < size and heap[child + 1] < heap[child]
            if heap[child] >= moved:
                break
            heap[hole], hole = heap[child], child
        heap[hole] = moved
