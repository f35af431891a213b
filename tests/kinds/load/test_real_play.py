"""Loads and bots that play, on the real Minestom host. scripts/benchmarks/loads.py times them."""

import re
from pathlib import Path

import pytest

from tests.in_process import run_jobs
from tests.project import Project, load, quick

pytestmark = pytest.mark.slow

SKIPPING = Path(__file__).parents[2] / "servers/builds/patches/skip-hopper-transfers"
EVERY_ACTIVITY = {"standing": 1, "chatting": 1, "building": 1, "fighting": 2, "rejoining": 1}
PLAY = {"activity": EVERY_ACTIVITY, "bots_per_group": 6, "window_seconds": 9, "mobs": 0}
COUNTS = {"items": 300, "hoppers": 40, "chasers": 12, "animals": 30, "trading-hall": 3}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("play"))
    loads = [{"load": name, "count": count} for name, count in COUNTS.items()]
    light = {"client": "light", "mobs": 0}
    hoppers = light | {"loads": [{"load": "hoppers", "count": 8}], "window_seconds": 6}
    abroad = {"groups": 2, "dimensions": ["the_nether", "the_end"], "spacing": 64}
    project.configure(
        load("all", ["stock"], **PLAY | light | abroad, loads=loads, pen_size=16, bot_processes=2),
        load("mineflayer", ["stock"], **PLAY, gamemode="survival", dimensions=["the_nether"]),
        load(
            "chunks",
            ["stock"],
            {"client": ["light", "mineflayer"]},
            activity="exploring",
            mobs=0,
            window_seconds=5,
        ),
        load("hoppers", ["stock", "skipping"], **hoppers),
        load("zombies", ["stock"], client="light", mob="zombie", mobs=8, window_seconds=3),
        load("late", ["late"], **light, activity="building", bots_per_group=4, window_seconds=4),
        servers={
            "stock": quick(),
            "skipping": quick(patches=[str(SKIPPING)]),
            "late": quick("minestom", "-Dtickbench.block-delay=1000"),
        },
    )
    run_jobs(project)
    return project


def rows_of(project, experiment):
    rows = [row for row in project.table() if row["experiment"] == experiment]
    assert rows and all(row["status"] == "ok" for row in rows), [row["reason"] for row in rows]
    return rows


def test_every_load_that_the_host_has_proves_its_work_outside_the_overworld(project):
    (row,) = rows_of(project, "all")
    assert float(row["load_work"]) > 0.85 and "prove" not in row["warnings"]
    assert "300 × items, 40 × hoppers, 12 × chasers" in project.summary
    assert "in the nether and the end" in project.summary


@pytest.mark.parametrize("experiment", ["all", "mineflayer"])
def test_each_activity_is_answered_and_timed(project, experiment):
    (row,) = rows_of(project, experiment)
    for what in ("block", "chat", "join"):
        assert 0 < float(row[f"{what}_ms_p50"]) <= float(row[f"{what}_ms_p99"])
    assert row["bot_delay_ms"]


def test_zombies_chase_the_bots_with_no_load_that_asks_for_it(project):
    (attempt,) = (each for each in project.attempts() if "zombies" in each.parts)
    assert re.search(r'"blows": \{"\w+": [1-9]', (attempt / "bots.log").read_text())


def test_explorers_time_their_new_chunks(project):
    assert [float(row["chunk_ms_p50"]) > 0 for row in rows_of(project, "chunks")] == [True, True]


def test_a_server_that_skips_every_second_hopper_transfer_is_broken(project):
    (verdict,) = project.table("verdicts")
    assert (verdict["server"], verdict["verdict"]) == ("skipping", "broken")
    assert "the load 'hoppers' did not keep working" in verdict["objection"]
    (row,) = (row for row in project.table() if row["server"] == "skipping")
    assert row["status"] == "invalid"


def test_a_block_is_not_confirmed_before_the_server_has_handled_it(project):
    (row,) = rows_of(project, "late")
    assert float(row["block_ms_p50"]) > 1000
