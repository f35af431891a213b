"""A real recording of async-profiler, by the wall clock."""

import json
import os
import platform
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tickbench.cli import make_app
from tickbench.servers.tools import JDK, build_environment

PROGRAM = """
import java.util.concurrent.locks.LockSupport;
public class Loop {
    static volatile long sum;
    static void tickNonPassenger(long end) { while (System.nanoTime() < end) sum++; }
    static void waitUntilNextTick() { LockSupport.parkNanos(30_000_000); }
    public static void main(String[] arguments) {
        new Thread(() -> {
            for (int tick = 0; tick < 60; tick++) {
                tickNonPassenger(System.nanoTime() + 20_000_000);
                waitUntilNextTick();
            }
        }, "Server thread").start();
    }
}
"""


@pytest.mark.slow
@pytest.mark.skipif(platform.system() != "Linux", reason="it takes the library for Linux")
def test_its_samples_are_read_with_no_type_and_its_idle_time_is_left_out(java):
    environment = os.environ | build_environment(JDK)
    maven = [shutil.which("mvn", path=environment["PATH"]), "-q", "dependency:copy"]
    wanted = ["-Dartifact=tools.profiler:async-profiler:4.1", "-DoutputDirectory=."]
    subprocess.run([*maven, *wanted], env=environment, check=True)
    folder = "linux-x64" if platform.machine() == "x86_64" else "linux-arm64"
    library = zipfile.ZipFile("async-profiler-4.1.jar").extract(f"{folder}/libasyncProfiler.so")
    Path("Loop.java").write_text(PROGRAM)
    agent = f"-agentpath:{library}=start,event=wall,interval=5ms,file=wall.jfr"
    subprocess.run([java, agent, "Loop.java"], check=True)
    said = CliRunner().invoke(make_app(["profile"]), ["profile", "wall.jfr", "--json"])
    counts = json.loads(said.stdout)["categories"]
    assert counts["entities: other"] > 20 and counts["idle"] > 20
