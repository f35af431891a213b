"""Whole runs of loads and activities on the Minestom host, through real Snakemake.

    python -m benchmarks.loads {growth,delay} FOLDER

`growth` runs each at a small and a large count. `delay` plants 100 ms in the handling of blocks.
"""

import argparse
from pathlib import Path

from tests.project import Project

SERVER = {"type": "minestom", "threads": 1, "heap": "1G"}
BASE = {"groups": 2, "client": "light", "mobs": 0, "view_distance": 2}
COUNTS = {"items": (500, 5000), "hoppers": (400, 8000), "chasers": (20, 200)}
BOTS_PER_GROUP = [4, 40]


def growth():
    short = BASE | {"warmup_ticks": 200, "window_seconds": 8}
    matrices = {
        name: ({}, {"loads": [[{"load": name, "count": count}] for count in counts]})
        for name, counts in COUNTS.items()
    }
    for activity in ("building", "fighting", "chatting", "rejoining"):
        matrices[activity] = {"activity": activity}, {"bots_per_group": BOTS_PER_GROUP}
    return [
        {"name": name, "servers": ["stock"], "repeats": 1, "params": short | own, "matrix": matrix}
        for name, (own, matrix) in matrices.items()
    ]


def delay():
    params = BASE | {"activity": "building", "bots_per_group": 8, "mobs": 400}
    params |= {"warmup": "settled", "warmup_ticks": 1600, "window_seconds": 20}
    entry = {"servers": ["stock", "late"], "repeats": 3, "metric": "block_ms_p50"}
    return [entry | {"name": "delay", "params": params}]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("case", choices=("growth", "delay"))
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    project = Project(options.folder)
    entries = [
        entry | {"kind": "load"} for entry in {"growth": growth, "delay": delay}[options.case]()
    ]
    servers = {"stock": SERVER, "late": SERVER | {"jvm": ["-Dtickbench.block-delay=100"]}}
    project.configure(*entries, servers=servers, limits={"quiet": 60})
    workflow = project.start("snakemake", "-j1", "results/SUMMARY.md")
    print(workflow.communicate()[0])
    figures = ("mspt_mean", "cpu_ms_per_tick", "load_work", "block_ms_p50", "block_ms_p99")
    figures += ("chat_ms_p50", "join_ms_p50", "bot_delay_ms")
    for row in project.table():
        shown = (f"{key} {float(row[key]):.4g}" for key in figures if row.get(key))
        print(row["experiment"], row["server"], row["config"], row["status"], *shown, sep="  ")


if __name__ == "__main__":
    main()
