"""Walks of the object graph: shortest paths, the dominator tree, and retained sizes."""

from typing import NamedTuple

import numpy as np

from tickbench.base.compiled import compiled
from tickbench.heap.graph import END, MOST_INSTANCES, NO_FIELD, NULL, UNREACHED, Array, Edges


class Search(NamedTuple):
    """A depth-first search. Its numbers replace the nodes', and the root is 0."""

    numbers: Array
    parents: Array
    joins: Array
    """Each reference that is not of the tree, as its target's number above its source's."""


def nearest_fields(edges: Edges, is_chosen: Array) -> Array:
    """For each object, the last chosen field on its shortest path from the roots.

    A local variable holds only what nothing else does, so this drops its other references.
    """
    nearest = np.full(len(edges.starts), UNREACHED, np.int32)
    _breadth_first(edges, is_chosen, nearest, np.empty_like(nearest))
    return nearest


def references_through(edges: Edges, is_chosen: Array) -> Array:
    """Rows of source, target and field, for chosen fields that have few instances."""
    rows = np.empty((MOST_INSTANCES * len(is_chosen), 3), np.int32)
    return rows[: _list_references(edges, is_chosen, rows)].copy()


def search(edges: Edges) -> Search:
    numbers = np.full(len(edges.starts), UNREACHED, np.int32)
    # The system backs only the pages that are written.
    parents, stack = np.empty_like(numbers), np.empty(len(numbers), np.uint32)
    joins = np.empty(len(edges.targets), np.int64)
    reached, joined = _depth_first(edges, numbers, parents, stack, joins)
    joins[:joined].sort()
    return Search(numbers, parents[:reached], joins[:joined])


def dominators(parents: Array, joins: Array) -> Array:
    """Each number's immediate dominator, by Semi-NCA (Georgiadis, 2005). Overwrites `parents`."""
    semis, labels = (np.arange(len(parents), dtype=np.int32) for _ in range(2))
    _semi_nca(parents, joins, semis, labels, parents.copy(), np.empty_like(parents))
    return parents


@compiled
def add_up(dominator: Array, retained: Array) -> None:
    for number in range(len(dominator) - 1, 0, -1):
        retained[dominator[number]] += retained[number]


@compiled
def hand_down(dominator: Array, nearest: Array, holders: Array, shared: int) -> None:
    """Gives each object its dominator's holder, or `shared` plus a field if several reach it."""
    for number in range(1, len(dominator)):
        if holders[number] == NO_FIELD:
            above = dominator[number]
            is_within = nearest[number] == nearest[above]
            holders[number] = holders[above] if is_within else shared + nearest[number]


@compiled
def _field_of(edges: Edges, node: int, edge: int) -> int:
    if len(edges.fields):
        return int(edges.fields[edge])
    first = edges.first_slots[edges.types[node]]
    return NO_FIELD if first < 0 else int(edges.slot_fields[first + edge - edges.starts[node]])


@compiled
def _breadth_first(edges: Edges, is_chosen: Array, nearest: Array, queue: Array) -> None:
    queue[0], nearest[edges.root] = edges.root, NO_FIELD
    head, tail, has_put_off = 0, 1, False
    while head < tail or has_put_off:
        if head < tail:
            node = queue[head]
            head += 1
            if node == edges.stacks:
                has_put_off = True
                continue
        else:
            node, has_put_off = edges.stacks, False
        edge = np.int64(edges.starts[node])
        while edges.targets[edge] != END:
            target = edges.targets[edge]
            if target != NULL and nearest[target] == UNREACHED:
                field = _field_of(edges, node, int(edge))
                nearest[target] = field if field >= 0 and is_chosen[field] else nearest[node]
                queue[tail] = target
                tail += 1
            elif node == edges.stacks:
                edges.targets[edge] = NULL
            edge += 1


@compiled
def _list_references(edges: Edges, is_chosen: Array, rows: Array) -> int:
    count = 0
    for node in range(len(edges.starts)):
        edge = np.int64(edges.starts[node])
        while edges.targets[edge] != END:
            target = edges.targets[edge]
            field = _field_of(edges, node, int(edge))
            if target != NULL and field >= 0 and is_chosen[field]:
                rows[count, 0], rows[count, 1], rows[count, 2] = node, target, field
                count += 1
            edge += 1
    return count


@compiled
def _depth_first(
    edges: Edges, numbers: Array, parents: Array, stack: Array, joins: Array
) -> tuple[int, int]:
    numbers[edges.root] = parents[0] = 0
    current, reached, joined, depth = 0, 1, 0, 0
    edge = np.int64(edges.starts[edges.root])
    while edges.targets[edge] != END or depth:
        target = edges.targets[edge]
        edge += 1
        if target == END:
            depth -= 1
            current, edge = parents[current], np.int64(stack[depth])
        elif target != NULL and numbers[target] == UNREACHED:
            numbers[target], parents[reached], stack[depth] = reached, current, edge
            current, edge = reached, np.int64(edges.starts[target])
            reached += 1
            depth += 1
        elif target != NULL and parents[numbers[target]] != 0 and numbers[target] != current:
            joins[joined] = np.int64(numbers[target]) << 32 | current
            joined += 1
    return reached, joined


@compiled
def _semi_nca(
    parents: Array, joins: Array, semis: Array, labels: Array, ancestors: Array, stack: Array
) -> None:
    join = len(joins) - 1
    for number in range(len(parents) - 1, 0, -1):
        semi = parents[number]
        while join >= 0 and joins[join] >> 32 == number:
            source = joins[join] & 0xFFFFFFFF
            join -= 1
            if source > number:
                depth, link = 0, source
                while ancestors[link] > number:
                    stack[depth], link = link, ancestors[link]
                    depth += 1
                for at in range(depth - 1, -1, -1):
                    link = stack[at]
                    labels[link] = min(labels[link], labels[ancestors[link]])
                    ancestors[link] = ancestors[ancestors[link]]
            semi = min(semi, labels[source])
        semis[number] = labels[number] = semi
    for number in range(1, len(parents)):
        while parents[number] > semis[number]:
            parents[number] = parents[parents[number]]
