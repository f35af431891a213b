"""Flags as people paste them, the user's own JDK, and tick times where methods are not traced."""

import os
import random
import shlex

import pytest

from benchmarks.tick_sources import both_sources
from tests.in_process import run_jobs
from tests.project import Project, load, quick
from tests.stand_ins.addons import write_files
from tickbench.base.errors import UserError
from tickbench.servers.jvm_flags import pasted_flags
from tickbench.servers.tools import java_home
from tickbench.trials.turns import obstacle_to_turns

FLAGS = ["-Xmx3G", "-XX:+UseG1GC", "-Dusing.flags=https://example.org/a", "-Xlog:gc*:logs/gc.log"]
LINE = " ".join(FLAGS)


@pytest.fixture
def planned(plan_of):
    def plan(**settings):
        servers = {"s": {"type": "paper"} | settings}
        return plan_of({"servers": servers, "experiments": [load("e", ["s"])]})

    return plan


@pytest.mark.parametrize(
    "pasted",
    [
        LINE,
        [LINE],
        [" ".join(FLAGS[:2]), *FLAGS[2:]],
        "\r\n".join(["# from user_jvm_args.txt", *FLAGS, ""]),
        f"java {LINE} -jar paper.jar --nogui",
        [f"/usr/lib/jvm/21/bin/java {LINE} -jar 'my paper.jar' nogui"],
        "#!/bin/sh\nexec java \\\n  " + " \\\n  ".join(FLAGS) + ' -jar paper.jar "$@"',
        f'@echo off\r\n"C:\\Program Files\\Java\\bin\\java.exe" {LINE} -jar a.jar\r\npause',
        f"java {LINE} @libraries/net/neoforged/neoforge/21.1.77/unix_args.txt nogui",
    ],
)
def test_every_way_to_paste_gives_the_same_trials(planned, pasted):
    plan = planned(jvm=pasted)
    assert plan.servers["s"].settings.jvm == FLAGS
    assert plan.trials.keys() == planned(jvm=FLAGS, heap="3072M").trials.keys()


def test_quoted_flags_come_back_whole():
    for seed in range(300):
        chance = random.Random(seed)
        values = ["".join(chance.choices("ab =:'é,*#", k=6)) for _ in range(chance.randint(1, 5))]
        flags = [f"-Dkey{index}={value}" for index, value in enumerate(values)]
        assert pasted_flags(f"java {shlex.join(flags)} -jar server.jar") == flags


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"heap": "256M", "jvm": ["-Xmx512M"]}, "-Xmx512M contradicts 'heap: 256M'"),
        ({"heap": "1G", "jvm": "-XX:MaxHeapSize=2147483648"}, "MaxHeapSize.* contradicts"),
        ({"jvm": "-Xms4g"}, "-Xms4g is more than 'heap'"),
        ({"jvm": "-XX:+UseZGC -XX:+AggressiveHeap"}, "collectors Z and Parallel"),
        ({"jvm": "java -Xmx${RAM} -jar a.jar"}, "has a variable"),
        ({"jvm": "java -jar a.jar --universe /srv/worlds"}, "after the jar"),
        ({"jvm": "java @user_jvm_args.txt -jar a.jar"}, "paste the flags that the file holds"),
        ({"jvm": "-Dname='open"}, "never closed"),
        ({"java": 8}, "a version such as 21, or the folder"),
        ({"java": "absent"}, "is not a JDK's folder: it does not exist"),
        ({"java": "~"}, "it has no bin/java"),
        ({"java": "cache", "runtime": "docker"}, "has the Java of its image"),
        ({"type": "folia", "tick_source": "bean"}, "has no 'tick_source'"),
    ],
)
def test_what_cannot_hold_is_refused_with_its_line(planned, settings, message):
    with pytest.raises(UserError, match=rf"my\.yaml:\d+.*{message}"):
        planned(**settings)


@pytest.mark.parametrize("flag", ["-XX:MaxRAMPercentage=95.0", "-XX:InitialRAMPercentage=50"])
def test_a_share_of_memory_gets_a_warning(planned, flag):
    assert planned(jvm=flag).warnings() == [
        f"{flag} does nothing for s, whose 'heap' is 2G. Set 'heap'."
    ]


def test_an_own_jdk_counts_by_its_content_and_must_be_new_enough(planned):
    def jdk(folder, version="25.0.1", modules="a"):
        release = f'IMPLEMENTOR="Oracle"\r\nJAVA_VERSION="{version}"\r\nGRAALVM_VERSION="25"\r\n'
        write_files(folder, {"bin/java": "", "release": release, "lib/modules": modules})

    jdk("graal")
    jdk("my mac/Contents/Home")
    jdk("patched", modules="b")
    jdk("old", "21.0.4")
    plan = planned(java="graal")
    assert "JDK Oracle GraalVM 25.0.1" in plan.servers["s"].describe_files()
    for same in ("my mac", "graal/bin/java"):
        assert planned(java=same).trials.keys() == plan.trials.keys()
    for other in ("patched", 25):
        assert planned(java=other).trials.keys() != plan.trials.keys()
    with pytest.raises(UserError, match=r"Java 21 is too old: Minecraft 26\.1\.2 needs 25"):
        planned(java="old")


@pytest.mark.parametrize(("game", "java"), [("1.20.1", 17), ("1.21.1", 21), ("1.21.11", 21)])
def test_older_versions_take_their_ticks_from_the_bean(planned, game, java):
    server = planned(minecraft=game).servers["s"]
    assert (server.java, server.is_traced, server.reads_tick_bean) == (java, True, True)
    assert "bean" in obstacle_to_turns([server])
    assert not planned(type="folia", minecraft=game).servers["s"].is_traced


@pytest.fixture(scope="module")
def measured(java, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("jvm"))
    pasted = "java -Xmx320M -XX:TieredStopAtLevel=1 -XX:+AggressiveHeap -Xlog:gc*:logs/gc.log:time"
    servers = {
        "pasted": {"type": "minestom", "jvm": f"{pasted} -jar server.jar nogui"},
        "bean": quick("minestom", tick_source="bean", java=str(java_home())),
        "hidden": quick("minestom", "-XX:VMOptionsFile=options", **{"from": "smp"}),
        "unknown": quick("minestom", "-XX:+UseWarpDrive"),
    }
    write_files(project.folder, {"smp/options": "-Xmx700M"})
    experiment = load("e", list(servers), client="light", mobs=600, pen_size=24, window_seconds=6)
    project.configure(experiment, servers=servers)
    run_jobs(project, code=1)
    return project


@pytest.mark.slow
def test_a_pasted_line_runs_with_its_heap_collector_and_log(measured):
    row = measured.by("server")["pasted"]
    assert (row["status"], row["reason"]) == ("ok", "")
    assert "Using Parallel" in (measured.folder / row["evidence"] / "jvm-gc.log").read_text()
    assert "| collector | Parallel | Serial |" in measured.summary
    assert "| heap | 320M | 512M |" in measured.summary


@pytest.mark.slow
def test_a_heap_other_than_the_configs_is_invalid(measured):
    row = measured.by("server")["hidden"]
    assert row["status"] == "invalid"
    assert "heap was set to 512M, but the JVM had 700M" in row["reason"]


@pytest.mark.slow
def test_an_unknown_flag_is_named(measured):
    reason = measured.by("server")["unknown"]["reason"]
    assert reason.endswith("The cause: Unrecognized VM option 'UseWarpDrive'")


@pytest.mark.slow
def test_the_bean_gives_the_ticks_that_the_trace_has(measured):
    """`python -m benchmarks.tick_sources` measures how closely, on a quiet machine."""
    row = measured.by("server")["bean"]
    assert (row["status"], row["tick_source"]) == ("ok", "the game's JMX bean")
    by_bean, by_trace = both_sources(measured.folder / row["evidence"])
    assert abs(len(by_bean) - len(by_trace)) <= 2
    middle = sorted(by_trace)[len(by_trace) // 2]
    assert sorted(by_bean)[len(by_bean) // 2] == pytest.approx(middle, rel=0.1)
    assert "| its own JDK | none | " in measured.summary


def test_on_windows_a_jdks_libraries_go_on_the_path_once(monkeypatch):
    monkeypatch.setattr("tickbench.servers.tools._WINDOWS", True)
    monkeypatch.setenv("PATH", "mine")
    assert java_home() == java_home()
    jdk = java_home().parents[2]
    assert os.environ["PATH"].split(os.pathsep) == ["mine", str(jdk), str(jdk / "Library/bin")]


def test_two_sources_of_tick_times_in_one_experiment_get_a_warning(plan_of):
    servers = {"old": {"type": "paper", "minecraft": "1.21.4"}, "new": {"type": "paper"}}
    config = {"servers": servers, "experiments": [load("e", list(servers))]}
    assert "Give all its servers 'tick_source: bean'" in plan_of(config).warnings()[0]
    servers["new"]["tick_source"] = "Bean"
    assert not plan_of(config).warnings()
