"""Times `tickbench profile` on 20,000 deep samples: `python -m benchmarks.profiles`."""

import contextlib
import json
import tempfile
import time
from pathlib import Path

import psutil

from tests.profiling.game import STACKS, compile_game, record
from tests.project import BIN
from tickbench.servers.tools import JFR_READER, java_program


def measure(label, command, output):
    peak, start = 0, time.perf_counter()
    with output.open("wb") as stream:
        process = psutil.Popen(command, stdout=stream, cwd=output.parent)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                tree = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in tree))
            time.sleep(0.03)
    assert process.returncode == 0
    print(f"{time.perf_counter() - start:6.2f} s {peak / 2**20:6.0f} MiB  {label}")


def main():
    JFR_READER.install()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        game = compile_game(folder, dict.fromkeys(STACKS, 1))
        threads = [f"Folia Region Scheduler Thread #{number}" for number in range(2)]
        file, output = record(game, folder / "game.jfr", 20_000, threads), folder / "output"
        ours = [BIN / "tickbench", "profile", file, "--type", "folia", "--json"]
        measure("tickbench profile", ours, output)
        measure("with a flame graph", [*ours, "--flame-graph", "game.svg"], output)
        samples = json.loads(output.read_bytes())["samples"]
        text = [java_program("jfr"), "print", "--stack-depth", "256", file]
        measure("jfr print, as text, with no analysis", text, output)
        print(f"{samples:,} samples; peak memory is of all processes together")


if __name__ == "__main__":
    main()
