"""The Minestom host as a process: starting, stopping, and the world it leaves on disk."""

import queue
import re
import socket
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

import pytest

from tests.project import QUICK_JVM

pytestmark = pytest.mark.slow

PREFIX = re.compile(r"^\[\d\d:\d\d:\d\d\] \[Server thread/(INFO|WARN|ERROR)\]: ")
READY = r'Done \(\d+\.\d{3}s\)! For help, type "help"'
TIMEOUT_S = 60


class Host:
    """The real jar, driven over its console. Mobs count ticks, so a high tick rate saves time."""

    def __init__(self, java: Path, jar: Path, folder: Path, threads: int = 2, **properties):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        properties = {"server_port": self.port, "view_distance": 2, "motd": "é", **properties}
        folder.mkdir(exist_ok=True)
        (folder / "server.properties").write_text(
            "".join(f"{key.replace('_', '-')}={value}\n" for key, value in properties.items()),
            encoding="utf-8",
        )
        flags = ["-Xmx512m", "-Dminestom.tps=250", f"-Dminestom.dispatcher-threads={threads}"]
        self.process = subprocess.Popen(
            [java, *flags, *QUICK_JVM, "-jar", jar, "--nogui"],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self._lines: queue.Queue[str | None] = queue.Queue()
        threading.Thread(target=self._read_output, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_) -> None:
        self.process.kill()
        self.process.wait()

    def _read_output(self) -> None:
        for line in self.process.stdout:
            self._lines.put(line.rstrip("\n"))
        self._lines.put(None)

    def read_until(self, pattern: str) -> list[str]:
        """Returns the lines before the first prefixed one that matches, less their prefixes."""
        lines = []
        while (line := self._lines.get(timeout=TIMEOUT_S)) is not None:
            text = PREFIX.sub("", line)
            if text != line and re.fullmatch(pattern, text):
                return lines
            lines.append(text)
        raise AssertionError(f"The server ended before {pattern!r}: {lines}")

    def ready(self) -> Self:
        self.read_until(READY)
        return self

    def send(self, *commands: str) -> None:
        self.process.stdin.write("".join(f"{command}\n" for command in commands))
        self.process.stdin.flush()

    def run(self, *commands: str) -> list[str]:
        self.send(*commands, "say end of batch")
        return self.read_until(r"\[Server\] end of batch")

    def count(self, options: str) -> int:
        (reply,) = self.run(f"execute if entity @e[{options}]")
        return 0 if reply == "Test failed" else int(reply.removeprefix("Test passed. Count: "))

    def game_time(self) -> int:
        return int(self.run("time query gametime")[0].split()[4])

    def happens_within(self, ticks: int, condition: Callable[[], bool]) -> bool:
        end = self.game_time() + ticks
        while self.game_time() < end:
            if condition():
                return True
            time.sleep(0.02)
        return False

    def wait_ticks(self, ticks: int) -> None:
        self.happens_within(ticks, lambda: False)

    def exit_code(self) -> int:
        return self.process.wait(TIMEOUT_S)


def test_outlives_its_input_and_a_client_that_sends_garbage(java, minestom_jar, tmp_path):
    with Host(java, minestom_jar, tmp_path, threads=3) as host:
        assert "Using 3 tick threads" in host.read_until(READY)
        host.process.stdin.close()
        with socket.create_connection(("127.0.0.1", host.port)) as client:
            client.sendall(b"\x02\x7f\x00")
            host.read_until("A client's connection broke: .*")
        with pytest.raises(subprocess.TimeoutExpired):
            host.process.wait(0.5)


def test_a_sprint_runs_its_ticks_and_can_be_stopped(java, minestom_jar, tmp_path):
    with Host(java, minestom_jar, tmp_path).ready() as host:
        host.send("tick sprint 100000")
        host.read_until(r"Sprint completed with \d+ ticks per second, or [\d.]+ ms per tick")
        assert host.game_time() > 100_000
        assert host.run("tick sprint 2000000000") == ["The game is sprinting"]
        assert "Interrupted the current tick sprint" in host.run("tick sprint stop")


def test_a_port_in_use_is_reported(java, minestom_jar, tmp_path):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        Host(java, minestom_jar, tmp_path, server_port=taken.getsockname()[1]) as host,
    ):
        lines = host.read_until(r"Perhaps a server is already running on that port\?")
        assert "**** FAILED TO BIND TO PORT!" in lines
        assert host.exit_code() == 1


@pytest.mark.parametrize(
    ("key", "value"), [("server-ip", "192.0.2.1"), ("view-distance", "far"), ("difficulty", "mild")]
)
def test_a_bad_property_is_named(java, minestom_jar, tmp_path, key, value):
    with Host(java, minestom_jar, tmp_path, **{key.replace("-", "_"): value}) as host:
        host.read_until(f"Failed to start the minecraft server: .*{key} must be .*, found {value}")
        assert host.exit_code() == 1


def test_an_exception_inside_minestom_ends_the_process(java, minestom_jar, tmp_path):
    (tmp_path / "world/dimensions/minecraft/overworld/region/r.0.0.mca").mkdir(parents=True)
    with Host(java, minestom_jar, tmp_path) as host:
        host.read_until("Encountered an unexpected exception")
        assert host.exit_code() == 1


def test_terrain_follows_every_bit_of_the_seed_and_not_the_load_order(java, minestom_jar, tmp_path):
    places = [(x, z) for x in (-900, 100, 116, 4000) for z in (-300, 700)]

    def column_heights(name, seed, load_order):
        with Host(java, minestom_jar, tmp_path / name, level_seed=seed) as host:
            host.ready().run(*(f"forceload add {x} {z}" for x, z in load_order))
            replies = host.run(*(f"fill {x} -64 {z} {x} 319 {z} air" for x, z in places))
            return [int(reply.split()[2]) - 64 for reply in replies]

    seed = 1234567890123456789
    heights = column_heights("first", seed, places)
    assert 62 < min(heights) < max(heights) < 180
    assert column_heights("again", seed, places[::-1]) == heights
    assert column_heights("other", seed + 1, places) != heights


def test_saved_blocks_and_workstations_survive_a_restart(java, minestom_jar, tmp_path):
    load = "forceload add 992 992 1007 1007"
    pen = "fill 992 200 992 1007 204 1007 stone hollow"
    with Host(java, minestom_jar, tmp_path, level_name="my world") as host:
        host.ready().run(load, pen, "setblock 995 201 995 lectern[facing=east]")
        host.send("stop")
        host.read_until("Stopping server")
        assert host.exit_code() == 0
    assert (tmp_path / "my world/dimensions/minecraft/overworld/region/r.1.1.mca").is_file()

    with Host(java, minestom_jar, tmp_path, level_name="my world") as host:
        host.ready().run(load, "summon villager 1004 201 1004")
        assert host.run(
            pen.replace("hollow", "outline"), "setblock 995 201 995 lectern[facing=east]"
        ) == ["No blocks were filled", "Could not set the block"]
        librarian = 'nbt={VillagerData:{profession:"minecraft:librarian"}}'
        assert host.happens_within(600, lambda: host.count(librarian) == 1)
