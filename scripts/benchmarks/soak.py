"""Soaks of the Minestom host with planted causes, and what tickbench makes of them.

    python -m benchmarks.soak {six,healthy,joins} FOLDER [--minutes N] [--async-profiler LIBRARY]

`healthy` also stops tickbench, the server and the bots together for 3 s, unless `--no-stop`.
"""

import argparse
import contextlib
import itertools
import json
import shutil
import subprocess
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

import psutil

from tests.project import Project
from tests.stand_ins.plugins import SIX_CAUSES, Plugin, write_plugins
from tickbench.analysis.results import Results
from tickbench.planning.runs import Run
from tickbench.report.summary import summary_files
from tickbench.report.tables import table_files
from tickbench.servers.tools import java_program
from tickbench.trials.attempts import FIGURES_CACHE, Attempt
from tickbench.trials.outcome import evidence_of
from tickbench.trials.stacks import STACKS, window_stacks

INNOCENT = {"Steady": Plugin("Cruncher", 3000)}
# Each period is a prime number of ticks, so that two causes seldom meet in one tick.
PERIODS = dict(zip(SIX_CAUSES, (307, 353, 401, 449, 503, 599), strict=True))
PLUGINS = {
    "six": {name: Plugin("Freezer", ticks) for name, ticks in PERIODS.items()},
    "healthy": {},
    "joins": {"Greets": Plugin("Freezer", 1), "Ages": Plugin("Freezer", 2000)},
}
LOAD = {"groups": 1, "bots_per_group": 2, "mobs": 100, "client": "light", "view_distance": 2}


def stop_all(workflow: psutil.Process, seconds: float) -> None:
    family = [workflow, *workflow.children(recursive=True)]
    for action in (psutil.Process.suspend, psutil.Process.resume):
        for process in family:
            with contextlib.suppress(psutil.Error):
                action(process)
        time.sleep(seconds)


def score(rows: list[dict[str, str]]) -> None:
    right = [row for row in rows if SIX_CAUSES.get(row["addon"]) == row["cause"]]
    wrong = [row for row in rows if row["addon"] and row not in right]
    print(f"{len(right)} of {len(rows)} slow ticks have a planted cause with its plugin.")
    print(f"{len(wrong)} name a plugin with another cause.")
    print("The rest:", Counter(row["cause"] for row in rows if not row["addon"]))
    for name, ticks in PERIODS.items():
        times = [float(row["at_s"]) for row in right if row["addon"] == name]
        gaps = [later - earlier for earlier, later in itertools.pairwise(times)]
        print(
            f"{name}: {len(times)} ticks, every {median(gaps or [0]):.1f} s; planted {ticks / 20}"
        )


def compare_with_async_profiler(
    rows: list[dict[str, str]], file: Path, window: list[float]
) -> None:
    """Its samples by the wall clock, on the thread that runs plugins, within the same window."""
    source = Path(__file__).with_name("WallTime.java")
    command = [java_program(), source, file, *map(str, window)]
    theirs = dict(map(str.split, subprocess.check_output(command, text=True).splitlines()))
    ours: dict[str, float] = defaultdict(float)
    for row in rows:
        ours[row["addon"]] += float(row["lost_ms"])
    for name in SIX_CAUSES:
        ms = float(theirs.get(name.lower(), "nan"))
        print(
            f"{name}: {ours[name]:,.0f} ms against its {ms:,.0f}, a ratio of {ours[name] / ms:.3f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("case", choices=PLUGINS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--async-profiler", type=Path)
    parser.add_argument("--no-stop", action="store_true")
    options = parser.parse_args()
    folder = options.folder.resolve()
    plugins = write_plugins(folder / "server", INNOCENT | PLUGINS[options.case])
    server = {"type": "minestom", "threads": 1, "heap": "1G", "from": str(plugins)}
    if library := options.async_profiler:
        # Under its own name, the profiler's file would be moved into the trial's folder.
        renamed = shutil.copy(library, folder / "libwall.so")
        agent = (
            f"-agentpath:{renamed}=start,event=wall,interval=10ms,nobatch,file={folder}/wall.jfr"
        )
        server |= {"jvm": [agent], "sandbox": False}
    params = LOAD | {"minutes": options.minutes, "warmup_ticks": 600}
    project = Project(folder)
    project.configure(
        {"name": "e", "kind": "soak", "servers": ["s"], "params": params}, servers={"s": server}
    )
    workflow = project.start("tickbench", "run")
    if options.case == "healthy" and not options.no_stop:
        time.sleep(60 + 30 * options.minutes)
        stop_all(psutil.Process(workflow.pid), 3)
    print(workflow.communicate()[0])
    rows, attempt = project.table("slow_ticks"), project.attempts()[-1]
    if options.case == "six":
        score(rows)
    if library:
        window = json.loads((attempt / "attempt.json").read_bytes())["spans"]["window"]
        compare_with_async_profiler(rows, folder / "wall.jfr", window)
    size = sum(file.stat().st_size for file in attempt.iterdir()) / 1e6
    with contextlib.chdir(project.folder):
        seconds = seconds_to_analyse(attempt)
    print(f"The evidence has {size:.1f} MB, and is analysed in {seconds:.1f} s.")


def seconds_to_analyse(attempt: Path) -> float:
    """From the raw recording to the tables and the summary, with nothing cached."""
    stacks, run = attempt / STACKS, Run.stored()
    (trial,) = run.plan.trials.values()
    evidence, sealed = evidence_of(trial, Attempt(attempt)), stacks.read_bytes()
    for derived in (stacks, attempt / FIGURES_CACHE):
        derived.unlink()
    start = time.perf_counter()
    window_stacks(evidence, run.plan.store)
    stacks.write_bytes(sealed)
    results = Results(run.plan)
    table_files(results), summary_files(run, results)
    return time.perf_counter() - start


if __name__ == "__main__":
    main()
