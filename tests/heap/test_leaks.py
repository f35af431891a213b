"""Leaks on made-up censuses, and on the real Minestom host."""

import re

import pytest

from tests.in_process import run_jobs
from tests.project import load, quick
from tests.stand_ins.plugins import Plugin, write_plugins
from tickbench.heap.census import MIB, Census, Holder
from tickbench.heap.leaks import BEYOND_THE_HEAP, Leak, Stretch, leaks_in

SMALL = {"groups": 1, "mobs": 0, "client": "light", "view_distance": 2, "warmup_ticks": 20}


def census(beyond, **sizes):
    holders = [
        Holder(holder=name, field=name, addon=None, retained_bytes=n * MIB, own_bytes=n * MIB)
        for name, n in sizes.items()
    ]
    empty = {"objects": 0, "unreachable_bytes": 0, "waste": [], "fields": {}}
    return Census(total_bytes=0, holders=holders, beyond_heap_bytes=beyond * MIB, **empty)


def test_what_goes_on_growing_leaks_by_the_clock_or_by_joins():
    censuses = [
        census(100, clock=5, joins=2, fills=1, full=500),
        census(300, clock=105, joins=122, fills=200, full=500),
        census(320, clock=115, joins=146, fills=201, full=500, late=30),
    ]
    assert leaks_in(censuses, Stretch(600, 60), Stretch(60, 12)) == [
        Leak("joins", None, 720, 2),
        Leak("clock", None, 600, None),
        Leak(BEYOND_THE_HEAP, None, 1200, None),
    ]
    assert leaks_in(censuses[:1] * 3, Stretch(600, 0), Stretch(60, 0)) == []


@pytest.mark.slow
def test_a_soak_names_two_leaks_and_not_a_cache_that_fills(project, tmp_path):
    plugins = {name: Plugin("Hoarder", 20_000) for name in ("Ticks", "Joins", "Cache")}
    server = quick() | {"from": str(write_plugins(tmp_path / "server", plugins))}
    entry = {"name": "e", "kind": "soak", "servers": ["s"]}
    project.configure(
        entry | {"params": SMALL | {"bots_per_group": 4, "minutes": 0.4}}, servers={"s": server}
    )
    project.run()
    leaks = {row["addon"]: row for row in project.table("leaks")}
    assert leaks.keys() == {"Ticks", "Joins"}
    assert leaks["Ticks"]["holder"] == "ticks.Main.KEPT"
    assert float(leaks["Ticks"]["mib_per_hour"]) == pytest.approx(20_016 * 72_000 / MIB, rel=0.15)
    assert float(leaks["Joins"]["mib_per_join"]) == pytest.approx(50 * 20_016 / MIB, rel=0.15)
    assert re.search(r"Joins leaks [\d.]+ MiB a join.* its heap is full in", project.summary)
    assert not [*project.folder.rglob("*.hprof")]

    project.call("tickbench", "export", "--out", "sent.zip")
    project.call("tickbench", "report", "sent.zip", "--out", "again")
    assert "in Main.KEPT" in (project.folder / "again/SUMMARY.md").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_server_that_runs_out_of_memory_keeps_its_dump_and_its_trace(project, tmp_path):
    folder = write_plugins(tmp_path / "server", {"Ticks": Plugin("Hoarder", 400_000)})
    server = quick(heap="128M") | {"from": str(folder)}
    project.configure(load("e", ["s"], **SMALL, window_seconds=60), servers={"s": server})
    run_jobs(project, code=1)
    assert re.search(r"ran out of memory after .*Main.KEPT \(Ticks\) held", project.summary)
    assert "Update or remove Ticks." in project.summary
    attempt = project.attempts()[0]
    assert (attempt / "jvm-out-of-memory.hprof").stat().st_size > 64 * MIB
    assert "\nheap," in (attempt / "trace.csv").read_text(encoding="utf-8")
