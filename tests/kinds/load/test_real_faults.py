"""Each reason for `invalid` and `failed`, provoked on a real server."""

import functools

import pytest

from tests.in_process import run_jobs
from tests.project import Project, load, quick

pytestmark = pytest.mark.slow

FAILURES = {
    "exit-zero": "exited with code 0 unasked",
    "throw": "crashed: Encountered an unexpected exception java.lang.Error: sabotage",
    "hang": "the server hung: expected 'The difficulty is",
    "never-stop": "the server hung: no exit 8 s after 'stop'",
}
INVALID = {
    "lose-mobs": "only 5 of 10 mobs were there at the end of the window",
    "crammed": "of 60 mobs were there at the start of the window",
    "kicked": "bot g0b0 left, kicked: go away",
    "mute": "bot g0b1 went silent",
    "held": "bot g0b0 was meant to explore, but was held in place",
    "untraced": "ticks were not recorded",
    "refused": "a command was refused (summon tnt ~ ~ ~): Unable to summon entity",
}
# mineflayer takes seconds to load, so it plays only where the fault is about the bots.
light = functools.partial(load, client="light")


@pytest.fixture(scope="module")
def faults(tmp_path_factory, saboteur):
    project = Project(tmp_path_factory.mktemp("faults"))
    sabotaged = [*FAILURES, "lose-mobs"]
    project.configure(
        *(light(fault, [fault], window_seconds=2) for fault in sabotaged),
        load("mute", ["mute"], bots_per_group=2, window_seconds=6),
        light("untraced", ["untraced"]),
        load("kicked", ["squid"], setup_commands=["kick g0b0 go away"]),
        light("refused", ["squid"], setup_commands=["summon tnt ~ ~ ~"]),
        light(
            "crammed",
            ["plain"],
            mobs=60,
            pen_size=2,
            warmup_ticks=100,
            setup_commands=["gamerule max_entity_cramming 2"],
        ),
        load(
            "farm", ["plain"], groups=2, mob="Zombie", setup_commands=["/setblock ~2 ~ ~ hay_block"]
        ),
        light("exploring", ["plain"], mobs=0, activity="exploring", window_seconds=6),
        light("held", ["hold"], mobs=0, activity="exploring", window_seconds=6),
        servers={fault: saboteur(fault) for fault in [*sabotaged, "mute", "hold"]}
        | {
            "squid": {"type": "flying-squid"},
            "plain": quick(threads="all"),
            "untraced": quick("misspelt"),
        },
        server_types={"misspelt": {"extends": "minestom", "tick_method": "no.such.Class::tick"}},
        limits={"reply": 8, "stop": 8},
        checks={"silence_seconds": 3},
    )
    run_jobs(project, code=1)
    return project


@pytest.mark.parametrize(
    ("fault", "status"), [*((f, "failed") for f in FAILURES), *((f, "invalid") for f in INVALID)]
)
def test_a_fault_is_named(faults, fault, status):
    row = faults.by("experiment")[fault]
    assert (FAILURES | INVALID)[fault] in row["reason"]
    assert row["status"] == status
    assert row["trial"] in faults.summary


def test_failed_trials_are_pending_and_invalid_ones_are_not(faults):
    assert {trial.split("/")[0] for trial in faults.pending()} == set(FAILURES)
    assert faults.processes() == []


def test_a_sound_trial_has_every_figure(faults):
    row = faults.by("experiment")["farm"]
    assert (row["status"], row["mobs_at_start"], row["mobs_at_end"]) == ("ok", "10.0", "10.0")
    ticks = [float(row[f"mspt_{part}"]) for part in ("p50", "p95", "p99", "max")]
    assert ticks == sorted(ticks)
    for column in ("tps", "client_tps", "mspt_p50", "own_mspt", "cores_busy", "rss_peak_mib"):
        assert float(row[column]) > 0
    log = (faults.folder / row["evidence"] / "console.log").read_text()
    assert "The difficulty is Normal" in log
    assert "Changed the block at -126, 201, -128" in log
    assert "Changed the block at 130, 201, -128" in log


def test_explorers_get_new_terrain(faults):
    row = faults.by("experiment")["exploring"]
    assert row["status"] == "ok"
    assert float(row["new_chunks"]) >= 7  # one more row of its view


def test_a_server_that_never_gets_ready_fails(project, saboteur):
    project.configure(load("e", ["s"]), servers={"s": saboteur("never-ready")}, limits={"start": 2})
    run_jobs(project, code=1)
    assert "not ready within 2 s" in project.table()[0]["reason"]
    assert project.processes() == []


def test_a_server_at_four_seconds_a_tick_is_ok_and_has_its_figures(project, saboteur):
    project.configure(
        light("e", ["s"], warmup_ticks=1200, warmup_cap_seconds=5, window_seconds=10),
        servers={"s": saboteur("slow")},
    )
    run_jobs(project)
    (row,) = project.table()
    assert (row["status"], row["reason"]) == ("ok", "")
    assert float(row["mspt_p50"]) == pytest.approx(4000, rel=0.05)
    assert float(row["tps"]) == pytest.approx(0.25, rel=0.05)
    assert float(row["client_tps"]) == pytest.approx(0.25, rel=0.05)
    assert "the warm-up ended after" in row["warnings"]
    assert "s fell behind at 0.2" in project.summary
