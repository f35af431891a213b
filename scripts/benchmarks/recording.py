"""What a soak's recording costs: one server, which records in every other two seconds.

    python -m benchmarks.recording FOLDER [--minutes N]

Two processes differ by more than this cost, so it is measured within one.
"""

import argparse
import json
import subprocess
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import ttest_1samp

from benchmarks.verdicts import LOAD
from tests.project import Project
from tickbench.servers.platforms import (
    EXACT_FRAMES,
    SLOW_SAMPLE_MS,
    TRACE,
    Setup,
    recording_settings,
)
from tickbench.servers.tools import java_program

PHASE_S, SWITCH_S = 2, 0.2


def agent_flag(folder: Path) -> str:
    (folder / "soak.jfc").write_text(
        recording_settings("", Setup(profiled=True, sample_ms=SLOW_SAMPLE_MS))
    )
    (folder / "manifest").write_text("Premain-Class: Toggle\n")
    javac, jar = map(java_program().with_name, ("javac", "jar"))
    subprocess.run([javac, "-d", folder, Path(__file__).with_name("Toggle.java")], check=True)
    subprocess.run([jar, "cfm", "toggle.jar", "manifest", "Toggle.class"], cwd=folder, check=True)
    return f"-javaagent:{folder}/toggle.jar={folder}/soak.jfc"


def report(attempt: Path) -> None:
    first, last = json.loads((attempt / "attempt.json").read_bytes())["spans"]["window"]
    start = pl.col("time")
    is_counted = start.is_between(first, last) & (start % PHASE_S > SWITCH_S)
    ticks = pl.read_csv(attempt / TRACE).filter(is_counted, event="tick")
    means = ticks.group_by(phase=start // PHASE_S).agg(ms=pl.mean("value")).sort("phase")[1:-1]
    ms = means["ms"].to_numpy()[int(means["phase"][0]) % 2 :]
    off, on = ms[: len(ms) // 2 * 2].reshape(-1, 2).T
    low, high = ttest_1samp(on - off, 0).confidence_interval() / np.mean(off) + 1
    print(
        f"{on.mean():.2f} ms against {off.mean():.2f}: {on.mean() / off.mean():.3f} "
        f"({low:.3f} to {high:.3f}), from {len(on)} pairs"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=4)
    options = parser.parse_args()
    (folder := options.folder.resolve()).mkdir(parents=True)
    server = {"type": "minestom", "threads": 1, "heap": "1G", "sandbox": False}
    params = LOAD | {"warmup_ticks": 600, "window_seconds": 60 * options.minutes}
    project = Project(folder)
    project.configure(
        {"name": "e", "kind": "load", "servers": ["s"], "repeats": 1, "params": params},
        servers={"s": server | {"jvm": [*EXACT_FRAMES, agent_flag(folder)]}},
    )
    project.run()
    report(project.attempts()[-1])
