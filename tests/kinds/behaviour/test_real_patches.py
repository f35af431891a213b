"""Patch in, verdict out: three builds of the Minestom host, each on a real server."""

import json
import re
from pathlib import Path

import pytest

from tests.in_process import run_jobs
from tests.project import Project, load, quick

pytestmark = pytest.mark.slow

PATCHES = Path(__file__).parents[2] / "servers/builds/patches"
COUNT, MEMO = str(PATCHES / "count-section-reads"), "remember-empty-poi-searches"
# Mobs count ticks, so a high tick rate saves time.
PLAIN = quick("minestom", "-Dminestom.tps=60", patches=[COUNT])
SERVERS = {
    "plain": PLAIN,
    "memo": PLAIN | {"patches": [COUNT, MEMO]},
    "wrong": PLAIN | {"patches": [COUNT, MEMO, str(PATCHES / "never-forget.diff")]},
}
OWN_SCENARIO = {
    "name": "cow-falls",
    "setup": ["fill ~-2 ~-1 ~-2 ~2 ~-1 ~2 air"],
    "trigger": ["summon cow ~ ~ ~"],
    "condition": "if entity @e[type=cow,distance=20..400]",
}
SCENARIOS = ["job-taking", "freed-workstation", "moved-villager", OWN_SCENARIO]
CHANGES = ["setblock ~ ~20 ~ composter", "setblock ~ ~20 ~ air"]


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("patches"))
    check = {"name": "jobs", "kind": "behaviour", "servers": list(SERVERS), "repeats": 1}
    live = {"warmup_ticks": 200, "repeat_commands": CHANGES, "repeat_ticks": 40}
    project.configure(
        check | {"params": {"scenarios": SCENARIOS, "slower_by_ticks": 500, "client": "light"}},
        load("live", list(SERVERS), **live, client="light") | {"checked_by": "jobs"},
        servers=SERVERS,
    )
    run_jobs(project)
    return project


def rows(project, experiment, table="trials"):
    return {row["server"]: row for row in project.table(table) if row["experiment"] == experiment}


def evidence(project, experiment, server, name):
    return (project.folder / rows(project, experiment)[server]["evidence"] / name).read_text()


def test_every_trial_is_valid_whatever_the_villagers_did(measured):
    assert [(row["status"], row["reason"]) for row in measured.table()] == [("ok", "")] * 6
    trials = rows(measured, "jobs")
    assert {name: row["scenarios_met"] for name, row in trials.items()} == {
        "plain": "4.0",
        "memo": "4.0",
        "wrong": "1.0",
    }
    assert all(float(row["cow_falls_ticks"]) > 0 for row in trials.values())


def test_the_memo_behaves_and_the_patch_that_never_forgets_is_broken(measured):
    checks, speeds = (rows(measured, name, "verdicts") for name in ("jobs", "live"))
    assert (checks["memo"]["verdict"], speeds["memo"]["checked_by"]) == ("same", "jobs: same")
    assert speeds["memo"]["verdict"] != "broken"
    assert checks["wrong"]["verdict"] == speeds["wrong"]["verdict"] == "broken"
    for scenario in SCENARIOS[:3]:
        assert f"did not meet {scenario}" in speeds["wrong"]["objection"]
    assert "wrong is **broken**" in measured.summary


def test_the_broken_patch_does_the_least_work(measured):
    def sections_per_search(experiment, server):
        log = evidence(measured, experiment, server, "console.log")
        searches, sections = re.search(r"(\d+) searches read (\d+) sections", log).groups()
        return int(sections) / int(searches)

    plain, memo, wrong = (sections_per_search("jobs", server) for server in SERVERS)
    assert plain == 7 * 7 * 24
    assert wrong < memo < plain
    assert sections_per_search("live", "wrong") < sections_per_search("live", "plain")


def test_repeated_commands_keep_changing_the_world(measured):
    batches = map(json.loads, evidence(measured, "live", "plain", "commands.jsonl").splitlines())
    repeated = [batch for batch in batches if batch["purpose"] == "repeat_commands"]
    sent = [batch["commands"][0].partition(" run ")[2] for batch in repeated]
    assert sent[:4] == CHANGES * 2
    assert all("Changed the block" in "".join(batch["replies"]) for batch in repeated)
