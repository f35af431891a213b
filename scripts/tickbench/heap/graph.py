"""A heap as a graph of objects, whichever runtime dumped it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
UNIFORM, DUPLICATE, SPARE, NARROW = range(4)
"""The patterns of waste, in the order of `census.Pattern`."""

NULL, END = -1, -2
NO_FIELD, UNREACHED = -1, -2
MOST_INSTANCES = 16
"""A field with more instances than this is a part of each element, and holds no collection."""


class Field(NamedTuple):
    name: str
    of_class: str = ""
    is_telling: bool = True
    """False within collections and other library classes, which say nothing of who uses them."""
    instances: int = 1


class Edges(NamedTuple):
    """Every reference. An object's run of `targets` begins at its `starts`, and ends with END."""

    starts: Array
    targets: Array
    root: int
    stacks: int
    """The node that holds the threads' local variables, or NULL."""
    # A reference's field is listed in `fields`, or else follows from its place in its object.
    fields: Array
    types: Array
    first_slots: Array
    slot_fields: Array


class Savings(NamedTuple):
    nodes: Array
    patterns: Array
    sizes: Array


@dataclass
class Graph:
    edges: Edges
    sizes: Array
    fields: list[Field]
    addons: dict[str, str] = field(default_factory=dict)
    """The plugin or mod of each class, as far as the dump itself tells."""
    addresses: tuple[int, int] = (0, 0)

    def savings(self, is_reached: Array) -> Savings:
        """What a mend would save of each wasteful object. Call it once: it frees what it reads."""
        raise NotImplementedError


def no_numbers() -> Array:
    return np.empty(0, np.int32)
