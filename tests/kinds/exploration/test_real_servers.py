"""The whole workflow on both hosts."""

import pytest

from tests.project import quick
from tickbench.base import paths

pytestmark = pytest.mark.slow

SHORT_WALK = {"players": 2, "steps": 12, "step_seconds": 0.1, "view_distance": 3}
SHORT_WALK |= {"await_views": True, "stand_seconds": 1, "settle_seconds": 3}
# With the default collector, whose records of the heap are the ones to read.
STOM = quick(heap="256M", jvm=["-XX:TieredStopAtLevel=1"])


def exploration(name, servers, **params):
    experiment = {"name": name, "kind": "exploration", "servers": servers, "repeats": 1}
    return experiment | {"params": SHORT_WALK | params}


def valid_figures(project):
    rows = {row["server"]: row for row in project.table() if row["kind"] == "exploration"}
    assert {(row["status"], row["reason"]) for row in rows.values()} == {("ok", "")}
    kept = ("_mib", "chunks", "chunk_packets", "chunk_bytes", "tps_exploring")
    return {
        name: {key: float(value) for key, value in row.items() if key.endswith(kept) and value}
        for name, row in rows.items()
    }


def test_both_hosts_tell_their_heap_and_what_holds_it(project):
    project.configure(
        exploration("stom", ["stom"], compression=64),
        exploration("squid", ["squid"], walk_back=True, compression=-1),
        servers={"stom": STOM, "squid": {"type": "flying-squid"}},
    )
    project.run()
    figures = valid_figures(project)
    for each in figures.values():
        assert 5 < each["heap_settled_mib"] < each["heap_peak_mib"] <= each["capacity_peak_mib"]
        assert each["heap_settled_mib"] < each["rss_settled_mib"] <= each["rss_peak_mib"]
        assert each["tps_exploring"] > 0
    stom, squid = figures["stom"], figures["squid"]
    # Each player crosses three chunk borders. The views are 9 and 6 chunks wide.
    assert (stom["chunks"], squid["chunks"]) == (2 * 9 * (9 + 3), 2 * 6 * (6 + 3))
    assert squid["chunk_packets"] > squid["chunks"]
    assert squid["received_mib"] * 2**20 > squid["chunk_bytes"]
    assert stom["received_mib"] * 2**20 < stom["chunk_bytes"]
    for words in ("can miss spikes", "| BlockImpl.BLOCK_STATE_MAP", "| World.columns |"):
        assert words in project.summary
    assert (project.folder / paths.CHARTS / "squid.timeline.png").exists()
