"""The dominator tree against its definition, on seeded graphs."""

import random

import numpy as np
import pytest

from tickbench.heap import dominators
from tickbench.heap.graph import END, NULL, Edges, no_numbers


def reached(graph, without=None):
    seen, due = set(), [0]
    while due:
        if (node := due.pop()) not in seen and node != without:
            seen.add(node)
            due += graph[node]
    return seen


@pytest.mark.parametrize("density", [1.2, 2, 4])
def test_an_object_retains_what_is_lost_without_it(density):
    chance = random.Random(density)
    for _ in range(60):
        count = chance.randint(2, 40)
        graph = [[] for _ in range(count)]
        for node in range(1, count):
            graph[max(0, node - chance.randint(1, 3))] += [node] * (chance.random() < 0.9)
        for _ in range(int((density - 1) * count)):
            chance.choice(graph).append(chance.randrange(count))
        starts = np.cumsum([0] + [len(run) + 2 for run in graph[:-1]]).astype(np.uint32)
        targets = np.array([at for run in graph for at in (NULL, *run, END)], np.int32)
        edges = Edges(starts, targets, 0, NULL, *[no_numbers()] * 4)
        numbers, parents, joins = dominators.search(edges)
        retained = np.ones(len(parents), np.int64)
        dominators.add_up(dominators.dominators(parents, joins), retained)
        whole = reached(graph)
        assert {node: retained[numbers[node]] for node in whole} == {
            node: len(whole - reached(graph, node)) for node in whole
        }
