"""The stand-ins behave as the real servers are documented to, and read like their logs."""

import json
import re
import time
import zipfile
from collections import Counter

import pytest

from tests.project import QUICK_TOOL
from tests.stand_ins.programs import UNKNOWN, output_of, running, write_yaml
from tickbench.servers.reports import read_reports
from tickbench.servers.tools import node_environment, node_program

pytestmark = pytest.mark.slow

TRACE = (
    "-XX:StartFlightRecording:settings=none,filename=ticks.jfr,+jdk.MethodTrace#enabled=true,"
    "+jdk.MethodTrace#filter=net.minecraft.server.MinecraftServer::tickServer"
)


def traced_threads(java, folder):
    jfr = [java.with_stem("jfr"), *QUICK_TOOL, "print", "--events", "jdk.MethodTrace", "ticks.jfr"]
    return Counter(re.findall(r'eventThread = "(.*?)"', output_of(jfr, folder)))


def test_paperclip_downloads_once_and_paper_wants_the_eula(command, tmp_path):
    patching = output_of(command("paper", "-Dpaperclip.patchonly=true"), tmp_path)
    assert "Downloading" in patching and "EULA" not in patching
    assert all(any((tmp_path / name).iterdir()) for name in ("cache", "libraries", "versions"))
    refusal = output_of([*command("paper"), "--nojline"], tmp_path)
    assert "Downloading" not in refusal
    assert re.search(r"^\[[\d:]{8} INFO\]: You need to agree to the EULA", refusal, re.MULTILINE)


def test_fabric_installs_lists_its_mods_and_refuses_papers_option(command, tmp_path):
    (tmp_path / "mods").mkdir()
    with zipfile.ZipFile(tmp_path / "mods/lithium.jar", "w") as jar:
        jar.writestr("fabric.mod.json", '{"id": "lithium", "version": "0.18"}')
    first = output_of([*command("fabric"), "--initSettings"], tmp_path)
    assert "Downloading" in first and "\t- lithium 0.18" in first and "agree" not in first
    second = output_of([*command("fabric"), "--nojline"], tmp_path)
    assert "nojline is not a recognized option" in second and "Downloading" not in second


@pytest.mark.usefixtures("port")
def test_vanilla_answers_in_order_and_each_tick_is_traced(command, java, tmp_path):
    with running(command("vanilla", TRACE), tmp_path) as server:
        start = server.read_until(r"\[Server thread/INFO\]: Done \(")
        assert "Done preparing" not in start and " threads" not in start
        server.wait_ticks(20)
        replies = server.ask("tps", "tick query", "nonsense", "gamerule raids false")
        server.stop()
    order = f"{UNKNOWN}.*tps<--.*Percentiles.*{UNKNOWN}.*nonsense<--.*raids is now set to: false"
    assert re.search(order, replies, re.DOTALL) and replies.count(UNKNOWN) == 2
    assert [report["kind"] for report in read_reports(replies.splitlines())] == ["tick_query"]
    ticks = int(re.search(r"game time is (\d+)", replies)[1])
    assert traced_threads(java, tmp_path) == {"Server thread": pytest.approx(ticks, abs=10)}


@pytest.mark.usefixtures("port")
def test_shreddedpaper_in_german_and_colour_with_every_fault(command, java, tmp_path):
    write_yaml(tmp_path / "shreddedpaper.yml", {"multithreading": {"thread-count": 9}})
    faults = ["-Dstandin.ignoreThreads=true", "-Dstandin.difficulty=hard"]
    flags = [*faults, "-Dstandin.noTickServer=true", "-Duser.language=de", "-Duser.country=DE"]
    flags += ["-XX:ActiveProcessorCount=6", TRACE]
    with running(command("shreddedpaper", *flags), tmp_path, TERM="xterm") as server:
        start = server.read_until("For help")
        server.wait_ticks(5)
        replies = server.ask("tps", "mspt", "difficulty peaceful", "difficulty")
        server.stop()
    assert "Using 5 threads\n" in start and "Done preparing level" in start
    assert "The difficulty is Hard" in replies and re.search(r"\x1b\[[\d;]+m\d+,\d", replies)
    tps, mspt = read_reports(replies.splitlines())
    assert list(tps["tps"]) == ["5s", "1m", "5m", "15m"]
    assert mspt["mspt"]["5s"]["min"] >= 2
    assert not traced_threads(java, tmp_path)


def test_folia_has_regions_where_its_players_are(command, java, installed, port, tmp_path):
    settings = {"chunk-system": {"worker-threads": 3}, "threaded-regions": {"threads": 12}}
    write_yaml(tmp_path / "config" / "paper-global.yml", settings)
    bots = installed("bots")
    swarm_command = [node_program(), bots.source / "swarm.js"]

    def health_once(regions):
        while True:
            replies = server.ask("tps server 1000")
            (report,) = read_reports(replies.splitlines())
            if len(report["top_regions"]) == regions:
                assert "% / 1,200.0%\n - Load rate" in replies
                return report
            time.sleep(0.1)

    def order(name, bot, **fields):
        swarm.send(json.dumps({"order": name, "bot": bot, **fields}))

    with (
        running(command("folia", TRACE), tmp_path) as server,
        running(swarm_command, tmp_path, **node_environment(bots)) as swarm,
    ):
        start = server.read_until("For help")
        assert "initial 12 target thread(s)" in start and "using 3 worker threads, 1 I/O" in start
        for bot in ("near", "far"):
            order("join", bot, port=port, protocol="26.1", view_distance=2)
            swarm.read_until('"joined"')
        server.ask("op far", "tp near 0 200 0", "tp far 1920 200 0")
        health_once(regions=2)

        failing = ["execute run summon villager", "fill 0 0 0 1 1 1 stone", "kill @e[distance=..9]"]
        replies = server.ask(*failing, "tick query", "save-all", "mspt")
        assert replies.count("An unexpected error") == 3 and replies.count(UNKNOWN) == 2
        assert not read_reports(replies.splitlines())[0]["usable"]
        order("command", "far", text="save-all")
        swarm.read_until(UNKNOWN)
        order("command", "far", text="summon villager")
        server.read_until("Summoned new")
        regions = health_once(regions=2)["top_regions"]
        assert {region["block"][0]: region["entities"] for region in regions} == {7: 1, 1927: 2}

        server.ask("tp near 384 200 0")
        assert health_once(regions=1)["top_regions"][0]["players"] == 2
        server.stop()
    threads = traced_threads(java, tmp_path)
    assert len(threads) > 1
    assert all(name.startswith("Folia Region Scheduler Thread #") for name in threads)
