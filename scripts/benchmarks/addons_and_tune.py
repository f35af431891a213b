"""Whole runs of `addons` and `tune` on effects of known size, through real Snakemake.

    python -m benchmarks.addons_and_tune {addons,planted,equal} FOLDER [OPTIONS]

It prints the finding, and leaves the results in the folder.
"""

import argparse
import time
from pathlib import Path

from benchmarks.verdicts import LOAD
from tests.project import Project
from tests.stand_ins.plugins import Plugin, write_plugins

SERVER = {"type": "minestom", "threads": 1, "heap": "1G"}
TWELVE = {
    **dict.fromkeys(("Auctions", "Backups", "Chat", "Economy", "Kits", "Ranks"), Plugin()),
    **dict.fromkeys(("Jobs", "Shops"), Plugin(depend=("Economy",))),
    **dict.fromkeys(("Warps", "Votes"), Plugin(depend=("Ranks",))),
    "Holograms": Plugin("Spinner", 2000, depend=("Chat",)),
    "Pets": Plugin("Spawner", 1500),
}


def addons(folder):
    server = SERVER | {"from": str(write_plugins(folder.resolve() / "server", TWELVE))}
    return "Holograms costs 2 ms, and Pets 1.5 ms.", server, {"kind": "addons", "params": LOAD}


def tune(truth, last_choice):
    choices = {"jvm": [*(f"-Didle={n}" for n in range(19)), last_choice]}
    server = SERVER | {"jvm": ["-Dtickbench.slowdown=0.15"]}
    return truth, server, {"kind": "tune", "params": LOAD | {"choices": choices}}


CASES = {
    "addons": addons,
    "planted": lambda _: tune("A slowdown of 0 gives 0.870.", "-Dtickbench.slowdown=0"),
    "equal": lambda _: tune("All are equal.", "-Didle=19"),
}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("case", choices=CASES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--mobs", type=int, default=LOAD["mobs"], help="fewer for a slow machine")
    parser.add_argument("--window", type=float, default=10, help="seconds; likewise")
    parser.add_argument("--minutes", type=float, help="in place of the kind's own")
    parser.add_argument("--quiet", type=float, default=60, help="seconds to wait for quiet")
    options = parser.parse_args()
    truth, server, entry = CASES[options.case](options.folder)
    project = Project(options.folder)
    entry |= {"name": "e", "servers": ["mine"], "minutes": options.minutes}
    entry["params"] = entry["params"] | {"mobs": options.mobs, "window_seconds": options.window}
    project.configure(entry, servers={"mine": server}, limits={"quiet": options.quiet})
    start = time.monotonic()
    workflow = project.start("snakemake", "-j1", "results/SUMMARY.md")
    said = workflow.communicate()[0]
    assert workflow.returncode == 0, said
    minutes = (time.monotonic() - start) / 60
    print(f"Truth: {truth} It took {minutes:.1f} min and {len(project.table()) // 2} rounds.")
    print(next(line for line in project.summary.splitlines() if "**e:**" in line))


if __name__ == "__main__":
    main()
