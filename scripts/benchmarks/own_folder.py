"""An admin's path, with no edit: `init --from` a folder of eight plugins, and then `run`.

    python -m benchmarks.own_folder FOLDER [--no-bots]

One plugin computes, one waits 8 ms a tick, and one freezes every 3,000 ticks. With `--no-bots`,
one of the others turns every client away.
"""

import argparse
import shutil
import subprocess
import sys
import time
from pathlib import Path

from tests.stand_ins.plugins import Plugin, write_plugins
from tickbench.servers.tools import TOOLS

PLUGINS = {
    "Claims": Plugin("Cruncher", 3000),
    "Shop": Plugin("Waiter", 8000),
    "Backups": Plugin("Backup", 3000),
    **{name: Plugin("Spinner", 20) for name in ("Chat", "Homes", "Kits", "Pets", "Warps")},
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--no-bots", action="store_true")
    options = parser.parse_args()
    door = {"Warps": Plugin("Bouncer")} if options.no_bots else {}
    server = write_plugins(options.folder / "smp", PLUGINS | door)
    shutil.copy(TOOLS["minestom-host"].folder / "server.jar", server)
    (server / "start.sh").write_text("java -Xmx1G -jar server.jar nogui\n")
    (server / "server.properties").write_text("view-distance=3\nsimulation-distance=3\n")
    tickbench, start = Path(sys.executable).with_name("tickbench"), time.monotonic()
    init = [tickbench, "init", "bench", "--from", "smp", *["--no-bots"] * options.no_bots]
    subprocess.run(init, cwd=options.folder, check=True)
    subprocess.run([tickbench, "run"], cwd=options.folder / "bench", check=True)
    print(f"{(time.monotonic() - start) / 60:.1f} minutes")
