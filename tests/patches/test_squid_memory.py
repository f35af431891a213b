import pytest

from tests.patches.squid import play

pytestmark = pytest.mark.slow
PATCHED = ["squid-memory"]
BUDGET = 2 * 2**20


def test_a_walk_gets_the_same_chunks_out_and_back_and_leaves_little_behind(tmp_path):
    stock, patched = (play(tmp_path, "squid_memory.js", "walk", each, 3) for each in ([], PATCHED))
    assert len(stock["outward"]) > 300 and len(stock["back"]) > 300
    assert patched["outward"] == stock["outward"]
    assert patched["back"] == stock["back"]
    # So the way back did come from the disk.
    assert patched["columns"] < 50 and stock["columns"] > 200
    assert patched["growth"] < stock["growth"] / 4


def test_edits_survive_release_and_reload(tmp_path):
    found = play(tmp_path, "squid_memory.js", "edits", PATCHED, 2)
    assert found["seen"] == [found["gold"]] * 3
    assert found["heldWhileWriting"] and found["heldUnsavable"]
    assert found["light"] == {"sharedBefore": True, "levels": [3, 15, 15, 15], "reloaded": [3, 7]}
    assert found["mobReleases"] == 0


def test_a_stalled_client_stays_within_its_budget_and_then_gets_everything(tmp_path):
    stock, patched = (play(tmp_path, "squid_memory.js", "stall", each, 5) for each in ([], PATCHED))
    assert stock["usual"]["queuedBytes"] > 1.5 * BUDGET
    usual, oversize = patched["usual"], patched["oversize"]
    assert 0.9 * BUDGET < usual["queuedBytes"] <= BUDGET
    assert usual["marked"] == usual["queued"]
    assert usual["delivered"] == stock["usual"]["delivered"]
    assert oversize["queued"] == oversize["marked"] == 1
    assert len(set(oversize["delivered"])) == len(oversize["delivered"]) == 100
