"""Whole runs of `repeats: auto` on a difference of known size, through real Snakemake.

    python -m benchmarks.verdicts RUNS SLOWDOWN [--neighbour] [--record FILE]

It prints every run. `--record` adds each round's two mean ticks to a file such as recorded.csv.
"""

import argparse
import contextlib
import csv
import multiprocessing
import os
import random
import re
import signal
import tempfile
import time
from pathlib import Path

from tests.project import Project

LOAD = {"groups": 4, "bots_per_group": 1, "client": "light", "mobs": 1200, "view_distance": 3}
EXCLUDES_ONE = re.compile(r"so far \S+ \(([+-])\S+ to \1")


def load_in_bursts(seed):
    chance = random.Random(seed)
    while True:
        time.sleep(chance.expovariate(1 / 4))
        end = time.monotonic() + chance.expovariate(1 / 3)
        while time.monotonic() < end:
            pass


@contextlib.contextmanager
def neighbour(seed):
    """For each core, busy for 3 s and idle for 4 s on average."""
    seeds = [f"{seed} {core}" for core in range(os.cpu_count())]
    processes = [multiprocessing.Process(target=load_in_bursts, args=[each]) for each in seeds]
    for process in processes:
        process.start()
    try:
        yield
    finally:
        for process in processes:
            process.kill()


def run_once(folder, options):
    project, base = Project(folder), {"type": "minestom", "threads": 1, "heap": "1G"}
    flags = [f"-Dtickbench.slowdown={options.slowdown}"] if options.slowdown else []
    entry = {"name": "e", "kind": "load", "servers": ["base", "other"], "params": LOAD}
    project.configure(
        entry | {"repeats": "auto", "minutes": options.minutes},
        servers={"base": base, "other": base | {"jvm": flags}},
        limits={"quiet": options.quiet},
        checks={"same_within": options.same_within},
    )
    start = time.monotonic()
    workflow = project.start("snakemake", "-j1", "results/SUMMARY.md")
    for line in workflow.stdout:
        if options.verbose:
            print(f"  {(time.monotonic() - start) / 60:4.1f} min {line}", end="", flush=True)
        if options.first_verdict and EXCLUDES_ONE.search(line):
            seconds = time.monotonic() - start
            os.killpg(workflow.pid, signal.SIGTERM)
            workflow.communicate()
            project.call("tickbench", "report")
            return project, seconds
    assert workflow.wait() == 0
    return project, time.monotonic() - start


def rounds_of(project):
    ticks = {
        (r["repeat"], r["server"]): r["mspt_mean"] for r in project.table() if r["status"] == "ok"
    }
    both = [repeat for repeat, side in ticks if side == "base" and (repeat, "other") in ticks]
    return [[f"{float(ticks[repeat, side]):.4f}" for side in ("base", "other")] for repeat in both]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("runs", type=int)
    parser.add_argument("slowdown", type=float)
    parser.add_argument("--minutes", type=float, default=15)
    parser.add_argument("--same-within", type=float, default=0.05)
    parser.add_argument(
        "--quiet", type=float, default=60, help="seconds to wait for a quiet machine"
    )
    parser.add_argument("--first-verdict", action="store_true", help="do not wait for the size")
    parser.add_argument("--verbose", action="store_true", help="print each round")
    parser.add_argument("--neighbour", action="store_true")
    parser.add_argument("--record", type=Path)
    options = parser.parse_args()
    for run in range(1, options.runs + 1):
        beside = neighbour(run) if options.neighbour else contextlib.nullcontext()
        with tempfile.TemporaryDirectory() as folder, beside:
            project, seconds = run_once(Path(folder), options)
            (row,), rounds = project.table("verdicts"), rounds_of(project)
        ratio, low, high = (float(row[key] or "nan") for key in ("ratio", "ci_low", "ci_high"))
        print(
            f"{row['verdict']:12} {ratio:.3f} ({low:.3f} to {high:.3f}), {row['trials']} rounds, "
            f"{seconds / 60:.1f} min, {row['left_out']} trials left out",
            flush=True,
        )
        if options.record:
            with options.record.open("a", encoding="utf-8", newline="") as file:
                setting = [options.slowdown, int(options.neighbour), run]
                csv.writer(file, lineterminator="\n").writerows(setting + each for each in rounds)


if __name__ == "__main__":
    main()
