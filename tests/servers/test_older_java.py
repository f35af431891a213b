"""Our flags, agent and recording on the real JDKs that servers before 26.1 run on."""

import csv
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.project import QUICK_TOOL, load
from tickbench.base.properties import read_properties_file
from tickbench.servers.platforms import JVM_FACTS, TRACE, Jvm, Setup
from tickbench.servers.server import JAR
from tickbench.servers.tools import java_program


@pytest.mark.slow
@pytest.mark.parametrize(("game", "version"), [("1.20.1", 17), ("1.21.4", 21)])
def test_every_tick_and_pause_is_recorded(plan_of, installed, monkeypatch, tmp_path, game, version):
    servers = {"s": {"type": "paper", "minecraft": game, "heap": "256M"}}
    server = plan_of({"servers": servers, "experiments": [load("e", ["s"])]}).servers["s"]
    monkeypatch.delenv("TICKBENCH_CACHE")
    for tool in ("jdk", f"jdk{version}", "tick-agent", "jfr-reader"):
        installed(tool)
    source = Path(__file__).parents[1] / "stand_ins/TickRing.java"
    javac = [java_program("javac"), *QUICK_TOOL, "--release", "17", "-d", ".", source]
    subprocess.run(javac, check=True)
    with zipfile.ZipFile(JAR, "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Main-Class: TickRing\n")
        for file in Path().glob("*.class"):
            jar.write(file)

    command = Jvm().prepare(server, tmp_path, port=0, setup=Setup(profiled=True)).command
    said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    (evidence := tmp_path / "evidence").mkdir()
    Jvm().collect_trace(tmp_path, evidence)

    made = [int(line[5:]) / 1e6 for line in said.splitlines() if line.startswith("tick ")]
    with (evidence / TRACE).open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(made) == 150
    assert [float(row["value"]) for row in rows if row["event"] == "tick"] == pytest.approx(
        made, abs=1e-4
    )
    assert {"gc_pause", "heap"} <= {row["event"] for row in rows}
    assert f"({version}." in " ".join(read_properties_file(evidence / JVM_FACTS).values())
