import re
import subprocess
from pathlib import Path

import pytest

from tests.derived import study_of, table, write_tables
from tests.profiling.profiles import v8_profile
from tests.project import load, quick
from tests.sections import as_markdown
from tests.stand_ins.evidence import START, store_attempt
from tickbench.analysis.gate import Gate
from tickbench.analysis.results import Results
from tickbench.analysis.sections.profiles import profile_section
from tickbench.base.errors import UserError
from tickbench.report.comment import comment_of
from tickbench.servers.tools import java_program

SEARCH, PUSH = ["Brain.tick", "AcquirePoi.search"], ["Mob.pushEntities"]
CONFIG = {
    "servers": {"stock": {"type": "flying-squid"}, "patched": {"extends": "stock", "heap": "1G"}},
    "experiments": [load("poi", ["stock", "patched"], repeats=3, profile=True)],
}


@pytest.fixture
def plan(plan_of):
    """The search falls from 15 ms of a 20 ms tick to 1 of 6. The warm-up does something else."""
    plan = plan_of(CONFIG)
    for trial in plan.trials.values():
        searching, wobble = (15, 0.01) if trial.server.name == "stock" else (1, 0.02)
        folder = store_attempt(trial, (searching + 5) * (1 + (trial.repeat - 2) * wobble))
        samples = (["WarmUp.run"], 999), (SEARCH, 20 * searching), (PUSH, 100)
        (folder / "profile.cpuprofile").write_text(v8_profile(*samples, start=START - 0.9995))
    return plan


def rows(**wanted):
    return [row for row in table("profiles") if wanted.items() <= row.items()]


def section_of(plan):
    return as_markdown(profile_section(study_of(plan), plan.profiling))


def test_the_shift_is_given_in_share_and_in_time(plan):
    section = section_of(plan)
    assert "AI (brain)**, with 75.0% of 1,200 samples, including POI search" in section.findings[0]
    assert "at most 1.33×" in section.findings[0]
    assert (
        "The share of **POI search** fell from 75.0% to 16.7%, and its time went from 15.0 to "
        "1.00 ms per tick (a ratio of 0.0667; 95% interval 0.0650 to 0.0683)."
    ) in section.findings[1]
    body = "\n".join(section.blocks)
    assert "| … of which POI search | -58.3 | -14.0 |" in body
    assert "| entities: pushing | +58.3 |" in body
    graphs = re.findall(r"!\[.*\]\(charts/(.*\.svg)\)", body)
    change, _, patched = map(section.draw, graphs)
    assert b"AcquirePoi.search: 60 samples" in patched
    assert b"AcquirePoi.search: from 15.000 to 1.000 ms per tick" in change
    assert b"Mob.pushEntities: from 5.000 to 5.000 ms per tick" in change


def test_a_saving_stands_beside_the_ticks_gain_its_bound_and_its_kernel(plan):
    kernels = {"entities: AI (brain)": "Its kernel gains 99x.", "entities: pushing": "Not this."}
    found = as_markdown(profile_section(study_of(plan), plan.profiling, str, kernels)).findings[1]
    assert (
        "So POI search ran 15.0× as fast, and the whole tick 3.33×. Removing it, and nothing "
        "else, would give 4.00×. Its kernel gains 99x."
    ) in found
    assert "Not this" not in found


def test_the_table_has_each_trial_and_new_rules_read_no_recording_again(plan, plan_of, monkeypatch):
    write_tables(plan)
    (row,) = rows(server="stock", repeat="2", level="part")
    assert (row["samples"], float(row["ms_per_tick"])) == ("300", pytest.approx(15))
    monkeypatch.delattr("tickbench.servers.recordings.read_v8")
    changed = plan_of(CONFIG | {"profiling": {"rules": [{"kind": "mine", "frames": ["Mob"]}]}})
    write_tables(changed)
    assert changed.trials.keys() == plan.trials.keys()
    assert len(rows(level="kind", name="mine", samples="100")) == 6


def test_a_bad_recording_is_named_and_the_others_count(plan):
    first, second, *_ = sorted(Path("results").rglob("profile.cpuprofile"))
    first.unlink()
    second.write_text('{"nodes": [')
    write_tables(plan)
    section = section_of(plan)
    assert len(rows(level="part")) == 4
    assert "is missing" in section.not_run[0]
    assert "is cut short" in section.not_run[1]
    assert "fell from 75.0% to 16.7%" in section.findings[1]


def test_a_bare_command_cannot_be_profiled(plan_of):
    servers = {"bare": {"type": "command", "command": ["server"], "console": True}}
    with pytest.raises(UserError, match="JVM or on Node can be profiled"):
        plan_of({"servers": servers, "experiments": [load("e", ["bare"], profile=True)]})


@pytest.mark.slow
def test_real_servers_are_profiled_and_no_secret_is_stored(project):
    # The user's own recording makes the JVM put the environment into ours as well.
    jvm = quick("minestom", "-XX:StartFlightRecording")
    project.environment["MY_TOKEN"] = "s3cret-of-the-user"
    size = {"mobs": 300, "pen_size": 24, "warmup_ticks": 40, "window_seconds": 5}
    experiment = load("real", ["jvm", "flying-squid"], profile=True, client="light", **size)
    project.configure(experiment, servers={"jvm": jvm, "flying-squid": {"type": "flying-squid"}})
    project.run()

    kinds = {(row["server"], row["name"]): row for row in project.table("profiles")}
    for key in (("jvm", "entities: movement/collision"), ("flying-squid", "network")):
        assert float(kinds[key]["share"]) > 0.05
        assert float(kinds[key]["ms_per_tick"]) > 0
        assert float(kinds[key]["unclassified_share"]) < 0.1
        assert float(kinds[key]["truncated_share"]) == 0
    assert "](charts/real.flame-2.svg)" in project.summary

    (recording,) = (project.folder / "results").rglob("*.jfr")
    summary = subprocess.check_output([java_program("jfr"), "summary", recording], text=True)
    events = set(re.findall(r"jdk\.(\w+) +[1-9]", summary)) - {"Checkpoint", "Metadata"}
    assert {name for name in events if name[:2] != "GC"} == {"ExecutionSample", "MethodTrace"}
    assert b"s3cret-of-the-user" not in recording.read_bytes()


def test_a_comment_names_the_frames_that_changed_most(plan):
    gate = Gate.of(Results(plan), None)
    assert "| AcquirePoi.search | 15.000 | 1.000 | -14.000 |" in comment_of(gate)
    assert "Mob.pushEntities" not in comment_of(gate)  # it moved only within its noise
