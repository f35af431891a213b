"""Templates, masks, pathfinders' heaps and the pool, each against a model in plain Python."""

import numpy as np
import pytest

from kernels.storage.masks import CarvingMasks
from kernels.storage.navigators import Navigators
from kernels.storage.pool import DensityPool
from kernels.storage.templates import SIDE, Template

both_forms = pytest.mark.parametrize("is_lean", [False, True])


def test_a_shared_template_places_what_its_copies_do_in_less_room():
    random = np.random.default_rng(1)
    blocks = random.integers([SIDE, SIDE, SIDE, 5], size=(400, 4)).astype(np.uint16)
    palettes = random.integers(1, 9, size=(3, 5, 8), dtype=np.uint16)
    plain, lean = (Template(blocks, palettes, is_shared) for is_shared in (False, True))
    assert all((plain.place(at) == lean.place(at)).all() for at in range(3))
    assert (lean.place(0) != lean.place(1)).any()
    assert np.count_nonzero(lean.place(0)) == len(np.unique(blocks[:, :3], axis=0))
    assert (plain.nbytes, lean.nbytes) == (3 * 400 * 22, 400 * 8 + 3 * 5 * 16)
    with pytest.raises(ValueError, match="indices"):
        Template(blocks, palettes[:, :4], True)


@both_forms
def test_a_mask_knows_each_cell_that_was_carved(is_lean):
    places = np.random.default_rng(2).integers(4096, size=3000) + 4096 * np.tile([3, 47], 1500)
    masks, seen = CarvingMasks(2, is_lean), set()
    for part in np.split(places, 3):
        assert masks.carve(part).tolist() == [at in seen or bool(seen.add(at)) for at in part]
    assert masks.nbytes == (2 * 512 + 48 * 4 if is_lean else 48 * 512)


@both_forms
def test_a_heap_closes_nodes_in_order_at_every_size(is_lean):
    random, mobs = np.random.default_rng(3), Navigators(2, is_lean)
    for count in (0, 1, 16, 17, 5, 300):
        nodes = random.integers(50, size=count)
        assert mobs.search(1, nodes).tolist() == sorted(nodes)
    assert mobs.nbytes == 8 * (512 if is_lean else 2048)


def test_a_pool_reuses_buffers_within_its_limit():
    pool = DensityPool(2000)
    buffers = [pool.take(100) for _ in range(3)]
    for buffer in buffers:
        pool.give_back(buffer)
    assert pool.nbytes == 1600
    assert pool.take(100) is buffers[1]
    assert len(pool.take(7)) == 7
