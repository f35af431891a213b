"""The waits at ten times the usual size: 10,000 made-up trials, and a folder of 200,000 files.

python -m benchmarks.large {trials,folder} FOLDER
"""

import contextlib
import itertools
import json
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.reports import CONFIG, made_up_run
from tests.project import BIN, load, quick
from tickbench.base import paths
from tickbench.trials.attempts import RECORD


def timed(title, *arguments):
    start = time.perf_counter()
    command = [BIN / "tickbench", *arguments, "--configfile", CONFIG]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    print(f"{title}: {time.perf_counter() - start:.1f} s", flush=True)


def trials():
    if not CONFIG.exists():
        made_up_run(10, 100)
    for title in ("first", "second", "third"):
        timed(f"The {title} status", "status")


def folder():
    for row, column in itertools.product(range(400), range(500)) if not CONFIG.exists() else ():
        tile = Path(f"smp/bluemap/web/maps/world/x{row}/z{column}.png")
        tile.parent.mkdir(parents=True, exist_ok=True)
        tile.write_bytes(str(tile).encode() * 50)
    Path("smp/server.properties").write_text("level-name=world\n")
    config = {
        "servers": {"mine": quick() | {"from": "smp"}},
        "experiments": [load("e", ["mine"], repeats=3, client="light")],
    }
    CONFIG.write_text(json.dumps(config | {"limits": {"quiet": 0}}))
    paths.remove_tree(paths.RESULTS)
    for title in ("first", "second"):
        timed(f"The {title} dry run", "run", "-n")
    timed("The whole run", "run")
    for file in sorted(paths.TRIALS.rglob(RECORD)):
        record = json.loads(file.read_bytes())
        whole = record["ended"] - record["started"]
        life = record["spans"]["stop"][1] - record["spans"]["start"][0]
        print(f"{record['trial']}: {whole:.1f} s, of which its server ran for {life:.1f}")


if __name__ == "__main__":
    Path(sys.argv[2]).mkdir(exist_ok=True)
    with contextlib.chdir(sys.argv[2]):
        {"trials": trials, "folder": folder}[sys.argv[1]]()
