"""From download to summary, against loopback APIs and stand-ins that speak each dialect.

No Mojang software is involved, so `accept_eula` here accepts nothing.
"""

import csv
import hashlib
import json
import statistics
import sys
import zipfile

import pytest

from tests.in_process import run_jobs, tickbench
from tests.project import load, quick
from tests.stand_ins.addons import mod, plugin, write_files
from tests.stand_ins.apis import StandInApis
from tests.stand_ins.archives import jar
from tests.stand_ins.jars import behaving, build_stand_in

pytestmark = pytest.mark.slow

APIS = {"paper": "fill", "folia": "fill", "shreddedpaper": "shreddedpaper", "fabric": "fabric"}
SERVERS = {
    "paper": quick("paper", build=74, chunk_threads=2, plugins=["chunky@1.5.3"]),
    "folia": quick("folia", threads=2),
    "shreddedpaper": quick("shreddedpaper", threads=3),
    "fabric": quick("fabric", mods=["lithium"]),
}


@pytest.fixture(scope="module")
def jars(java, minestom_jar, tmp_path_factory):
    folder = tmp_path_factory.mktemp("jars")
    return {name: build_stand_in(name, java, minestom_jar, folder) for name in (*APIS, "vanilla")}


@pytest.fixture(scope="module")
def apis(jars):
    with StandInApis() as apis:
        for name, api in APIS.items():
            build = "0.19.5" if name == "fabric" else 74
            apis.add_server(api, name, "26.1.2", build, jars[name].read_bytes())
        apis.add_mod("chunky", "1.5.3", "paper", "26.1.2", plugin("Chunky", "1.5.3"))
        apis.add_mod("lithium", "0.24.7", "fabric", "26.1.2", mod("fabric", "lithium", "0.24.7"))
        yield apis


@pytest.fixture(scope="module")
def measured(new_project):
    params = {"groups": 2, "spacing": 2560, "expect_regions": 2, "window_seconds": 3}
    project = new_project(load("e", list(SERVERS), **params, client="light"), servers=SERVERS)
    project.run()
    return project


@pytest.mark.parametrize("name", SERVERS)
def test_a_server_goes_from_download_to_summary(measured, name):
    row = measured.by("server")[name]
    assert (row["status"], row["reason"], row["mobs_at_end"]) == ("ok", "", "10.0")
    assert float(row["mspt_mean"]) > 0
    assert float(row["worst_region_mspt" if name == "folia" else "own_mspt"]) > 0
    assert (row["instability"] == "") == (name == "folia")
    log = (measured.folder / row["evidence"] / "console.log").read_text(encoding="utf-8")
    assert "Downloading" not in log
    for addon in SERVERS[name].get("mods", []) + SERVERS[name].get("plugins", []):
        assert addon.partition("@")[0] in log.lower()
    assert f"| default | {name} | 1 | ok |" in measured.summary


def test_beside_folia_all_are_judged_on_the_worst_group(measured):
    assert measured.by("server")["folia"]["regions"] == "2.0"
    assert [row["metric"] for row in measured.table("verdicts")] == ["worst_group_mspt"] * 3


def test_the_clock_is_set_before_it_is_stopped(measured):
    log = (measured.folder / measured.by("server")["paper"]["evidence"] / "console.log").read_text()
    assert 0 < log.index("Set minecraft:overworld to 1000 tick") < log.index("advance_time is now")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux names a process's threads")
def test_the_main_threads_cpu_time_is_that_of_its_ticks(measured):
    """The stand-in's spins for 2 ms by the clock, so a busy machine gives it less."""
    rows = measured.by("server")
    assert 0.3 < float(rows["paper"]["main_thread_ms_per_tick"]) < 4
    assert rows["folia"]["main_thread_ms_per_tick"] == ""


def test_packets_count_whether_they_are_handled_in_a_tick_or_between_ticks(measured):
    """The stand-ins spin for at least 1.5 ms on the world, and 0.5 ms on packets."""

    def typical_ms(server, *events):
        trace = measured.folder / measured.by("server")[server]["evidence"] / "trace.csv"
        rows = csv.DictReader(trace.read_text(encoding="utf-8").splitlines())
        return statistics.median(float(row["value"]) for row in rows if row["event"] in events)

    assert typical_ms("paper", "task", "tasks") >= 0.5 > typical_ms("fabric", "task", "tasks")
    assert typical_ms("fabric", "tick") >= 2
    assert all(float(measured.by("server")[name]["mspt_mean"]) >= 2 for name in SERVERS)


def test_latest_is_resolved_once(measured, apis):
    locked = json.loads((measured.folder / "tickbench.lock").read_text())["artifacts"]
    assert "74" in locked["fill/folia/26.1.2/latest"]["version"]
    asked = len(apis.requests)
    assert "Nothing to be done" in measured.run()
    assert len(apis.requests) == asked


def test_without_the_eula_nothing_is_asked_for(new_project, apis):
    project = new_project(load("e", ["folia"]), servers=SERVERS, accept_eula=False)
    asked = len(apis.requests)
    assert "put 'accept_eula: true'" in project.run(code=1)
    assert len(project.pending()) == 1
    assert len(apis.requests) == asked


def test_a_wrong_build_or_checksum_stops_before_any_trial(new_project, apis):
    project = new_project(load("e", ["s"]), servers={"s": {"type": "paper", "build": 75}})
    assert "74" in run_jobs(project, code=1).partition("servers.s:")[2]
    wrong = {"type": "paper", "url": apis.add_file(jar("other")), "sha256": "0" * 64}
    project = new_project(load("e", ["s"]), servers={"s": wrong})
    assert hashlib.sha256(jar("other")).hexdigest() in project.run(code=1)
    assert project.attempts() == []


def test_a_jar_of_another_type_is_found_out_in_set_up(new_project, jars):
    project = new_project(
        load("e", ["s"]), servers={"s": {"type": "paper", "jar": str(jars["fabric"])}}
    )
    assert "to create 'cache'" in run_jobs(project, code=1)


def test_settings_that_do_not_take_effect_make_a_trial_invalid(new_project, apis, jars):
    content = jars["folia"].read_bytes()
    deaf = quick("folia", "-Dstandin.ignoreThreads=true", "-Dstandin.difficulty=easy", threads=2)
    deaf |= {"url": apis.add_file(content), "sha256": hashlib.sha256(content).hexdigest()}
    experiment = load("e", ["s"], groups=2, expect_regions=2, client="light")
    project = new_project(experiment, servers={"s": deaf})
    run_jobs(project)
    (row,) = project.table()
    assert row["status"] == "invalid"
    assert (
        "threads was set to 2, but the server says: Folia scheduler with initial 1" in row["reason"]
    )
    assert "the difficulty was set to peaceful, but the server says easy" in row["reason"]
    assert "expected 2 regions, but the server had 1" in row["reason"]


def test_a_mod_with_a_stray_thread_that_needs_the_users_folder(new_project, tmp_path, monkeypatch):
    monkeypatch.setattr("tickbench.servers.drivers.plain._SECONDS_TO_EXIT", 2)
    needy = mod("fabric", "pool", depends={"api": "*"})
    files = {
        "pool.jar": behaving(needy, "stray_thread", writes={"config/pool.toml": "size = 1"}),
        "smp/mods/api.jar": mod("fabric", "api"),
        "smp/config/pool.toml": "size = 9\nis_mine = true",
        "smp/server.properties": "motd=Mine",
    }
    own = write_files(tmp_path, files)
    server = quick("fabric", mods=[str(own / "pool.jar")], files={"config/pool.toml": {"size": 5}})
    servers = {"s": server | {"from": str(own / "smp")}}
    project = new_project(load("e", ["s"], client="light"), servers=servers, limits={"stop": 120})
    run_jobs(project)
    (row,) = project.table()
    assert (row["status"], row["tick_source"]) == ("ok", "trace"), row["reason"]
    contents = json.loads((project.folder / row["evidence"] / "contents.json").read_bytes())
    assert contents["settings"]["config/pool.toml"] == {"size": "5", "is_mine": "true"}


def test_the_regions_kind_finds_the_split(new_project):
    params = {"max_spacing": 2432, "min_spacing": 896, "step": 512, "settle_ticks": 20}
    experiment = {"name": "e", "kind": "regions", "servers": ["folia"], "repeats": 1}
    params |= {"view_distance": 2, "client": "light"}
    project = new_project(experiment | {"params": params}, servers=SERVERS)
    project.run()
    (row,) = project.table()
    assert (row["reason"], row["merged_spacing"], row["split_spacing"]) == ("", "1408.0", "1920.0")


def test_the_doctor_says_what_held_and_what_did_not(new_project, jars):
    sick = quick("vanilla", "-Dstandin.noTickServer=true", jar=str(jars["vanilla"]))
    project = new_project(load("e", ["folia"]), servers=SERVERS | {"sick": sick})
    healthy = tickbench(project, "doctor", "folia")
    assert "held    its thread counts are as set" in healthy
    assert "FAILED" not in healthy
    assert "With the mineflayer client" in healthy
    assert "In effect: threads 2; " in healthy

    output = tickbench(project, "doctor", "sick", code=1)
    (failed,) = (line for line in output.splitlines() if line.startswith("FAILED"))
    assert "every tick is traced: ticks were not recorded" in failed
    bundle = zipfile.ZipFile(project.folder / "results/doctor-sick.zip")
    assert {"report.txt", "console.log", "commands.jsonl"} <= set(bundle.namelist())
    assert failed in bundle.read("report.txt").decode()

    mute = sick | {"replies": {"ready": "Never printed"}}
    project = new_project(load("e", ["mute"]), servers={"mute": mute}, limits={"start": 3})
    output = tickbench(project, "doctor", "mute", code=1)
    assert "FAILED  it starts, and says that it is ready: " in output
    assert "not ready within 3 s. Its last line: " in output
