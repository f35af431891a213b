"""Where the bots go for their terrain, and what the evidence proves of it."""

import itertools
import json
import random
from types import SimpleNamespace

import pytest

from tickbench.kinds.load.groups import lay_out
from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.terrain import TERRAIN, Terrain, check_terrain
from tickbench.servers.views import view_offsets
from tickbench.trials.assessment import Assessment
from tickbench.trials.evidence import BOT_LOG, Evidence

WINDOW = (20, 30)


def tour_of(params, shape):
    (pen,) = lay_out(params)
    session = SimpleNamespace(swarm=None, server=SimpleNamespace(view_shape=shape, variant=None))
    simulation = params.simulation_distance or params.view_distance
    return pen, Terrain(session, [pen], params.view_distance, simulation)._tour(pen)


@pytest.mark.parametrize("shape", ["rounded", "old_rounded", "square", "even_square"])
def test_a_tour_sees_the_whole_square_that_a_wanderer_can_make_a_server_load(shape):
    chance = random.Random(shape)
    for _ in range(40):
        view, simulation = chance.randint(2, 12), chance.randint(2, 14)
        keys = {"view_distance": view, "simulation_distance": simulation}
        pen, tour = tour_of(LoadParams(groups=1, pen_size=chance.randint(2, 64), **keys), shape)
        offsets = view_offsets(shape, view)
        places = [*tour, pen.place_of(pen.leader)]
        seen = {(x // 16 + dx, z // 16 + dz) for x, _, z in places for dx, dz in offsets}
        beyond, (west, _) = max(0, simulation - view), pen.corner
        first = west // 16 + min(offsets)[0] - beyond
        last = (west + pen.size - 1) // 16 + max(offsets)[0] + beyond
        square = set(itertools.product(range(first, last + 1), repeat=2))
        assert seen >= square if "rounded" in shape else seen == square


def test_bots_that_stand_in_a_square_view_need_no_tour():
    assert tour_of(LoadParams(groups=1, activity="standing"), "square")[1] == []


@pytest.fixture
def check(tmp_path):
    def assessed(new_chunks=0, walk=0, viewed=9, spans=None):
        """The bot walks east in the warm-up, and gets its new chunks in the window."""
        events = [{"event": "viewed", "time": viewed, "bot": "b"}] if viewed else []
        for time in range(35):
            chunks, x = 200 + new_chunks * (time > 25), 8 + walk * (time > 18)
            counts = {"chunks": {"b": chunks}, "positions": {"b": [x, 201, 8]}}
            events.append({"event": "status", "time": time} | counts)
        (tmp_path / BOT_LOG).write_text("\n".join(map(json.dumps, events)))
        evidence = Evidence(tmp_path, {TERRAIN: (5, 10)} if spans is None else spans, None)
        check_terrain(evidence, WINDOW, ["b"], 4, result := Assessment())
        return result

    return assessed


def test_a_bot_that_stays_in_its_chunk_may_get_no_new_one(check):
    assert check() == Assessment()
    for walk in (0, 2):
        assert "bot b got 1 new chunks that no move" in check(1, walk).problems[0]


def test_a_bot_that_crossed_a_border_may_get_one_row(check):
    assert check(11, walk=16) == Assessment()
    assert "terrain was still arriving" in check(22, walk=16).problems[0]


def test_a_view_must_be_whole_before_the_window(check):
    assert "bot b did not yet hold its whole view" in check(5, 16, viewed=26).problems[0]
    never = check(viewed=None)
    assert not never.problems and "never held its whole view" in never.warnings[0]


def test_evidence_from_before_the_wait_keeps_its_status(check):
    assert check(100, viewed=None, spans={}) == Assessment()
