"""No measurement starts while terrain is generating, on a real host that generates slowly."""

import json
from unittest import mock

import pytest

from tests.in_process import run_jobs
from tests.project import Project, load, quick
from tickbench.bots.swarm import parse_event
from tickbench.kinds import terrain

pytestmark = pytest.mark.slow

SLOW = "-Dtickbench.chunk-delay=70"
FAR = {"far_from_spawn": True, "view_distance": 3, "window_seconds": 3, "client": "light"}
# The host sends a square of 9 by 9, and has the one at its spawn from the start.
AT_THE_SPAWN = 81
SCENARIO = {"name": "cow", "trigger": ["summon cow ~ ~ ~"], "condition": "if entity @e[type=cow]"}


def spans_and_counts(project, row):
    folder = project.folder / row["evidence"]
    events = filter(None, map(parse_event, (folder / "bots.log").read_text().splitlines()))
    counts = [(each["time"], each["chunks"]) for each in events if each["event"] == "status"]
    return json.loads((folder / "attempt.json").read_bytes())["spans"], counts


@pytest.fixture(scope="module")
def waited(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("terrain"))
    play = {
        "scenarios": [SCENARIO, SCENARIO | {"name": "far"}],
        "idle_ticks": 0,
        "within_ticks": 20,
    }
    project.configure(
        load("wandering", ["slow"], **FAR | {"client": "mineflayer"}),
        load("simulated", ["slow"], **FAR, activity="standing", simulation_distance=4),
        load("larger", ["larger"], **FAR, activity="standing", warmup_ticks=60),
        load("smaller", ["smaller"], client="light", activity="standing"),
        {"name": "play", "kind": "behaviour", "servers": ["slow"], "repeats": 1}
        | {"params": play | {"client": "light"}},
        servers={
            "slow": quick("minestom", SLOW),
            "larger": quick("sends-more", "-Dtickbench.chunk-delay=120"),
            "smaller": {"type": "sends-less"},
        },
        server_types={
            "sends-more": {"extends": "minestom", "view_shape": "even_square"},
            "sends-less": {"extends": "flying-squid", "view_shape": "square"},
        },
    )
    with mock.patch.object(terrain, "_QUIET_SECONDS", 4):
        run_jobs(project)
    return project


@pytest.mark.parametrize(
    ("experiment", "bot", "phase", "side"),
    [
        ("wandering", "g0b0", "warm-up", 10),  # its pen lies across two chunks each way
        ("simulated", "g0b0", "warm-up", 11),
        ("larger", "g0b0", "window", 9),
        ("play", "watcher1", "play", 7),
    ],
)
def test_all_the_terrain_is_there_first(waited, experiment, bot, phase, side):
    row = waited.by("experiment")[experiment]
    assert (row["status"], row["reason"]) == ("ok", "")
    spans, counts = spans_and_counts(waited, row)
    later = {chunks[bot] for time, chunks in counts if time >= spans[phase][0]}
    assert len(later) == 1
    assert side**2 <= later.pop() <= side**2 + AT_THE_SPAWN
    assert spans[phase][0] - spans["place"][0] > 0.07 * side**2


def test_a_view_that_never_fills_is_a_warning(waited):
    row = waited.by("experiment")["smaller"]
    assert row["status"] == "ok"
    assert "bot g0b0 never held its whole view" in row["warnings"]


def test_without_the_wait_the_trial_is_invalid(project):
    params = FAR | {"view_distance": 4, "window_seconds": 8}
    project.configure(load("e", ["s"], **params), servers={"s": quick("minestom", SLOW)})
    with (
        mock.patch.object(terrain.Terrain, "_await", return_value=0),
        mock.patch.object(terrain.Terrain, "_tour", return_value=[]),
    ):
        run_jobs(project)
    (row,) = project.table()
    assert row["status"] == "invalid"
    assert "terrain was still arriving while it was measured: bot g0b0" in row["reason"]
