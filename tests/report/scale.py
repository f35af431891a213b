"""Times the tables, summary and report of 100 and of 1,000 made-up trials.

Run it from the checkout's root: python -m tests.report.scale
"""

import contextlib
import random
import tempfile
import time
from pathlib import Path

import yaml

from tests.project import load
from tests.stand_ins.evidence import store_attempt
from tickbench import paths
from tickbench.config.planning import make_plan
from tickbench.config.sources import Sources
from tickbench.plan import Run
from tickbench.report.summary import write_summary
from tickbench.report.tables import write_tables

SERVERS = {"base": {"type": "flying-squid"}, "new": {"type": "flying-squid"}}
REPEATS = 5


def made_up_run(experiments, configs):
    """In the working folder, with ten trials for each config."""
    matrix = {"mobs": list(range(10, 10 + configs))}
    entries = [load(f"e{n}", list(SERVERS), matrix, REPEATS) for n in range(experiments)]
    file = Path("scale.yaml")
    file.write_text(yaml.safe_dump({"servers": SERVERS, "experiments": entries}))
    plan = make_plan(Sources(files=[file]))
    chance = random.Random(1)
    log = [f"[12:00:00 INFO]: line {n} of what a server says" for n in range(200)]
    for trial in plan.trials.values():
        store_attempt(trial, chance.uniform(10, 12), console=log)
    return Run(id="first", plan=plan)


def build(run):
    write_tables(run.plan)
    write_summary(run)


def measure(experiments, configs):
    """Nothing is cached beforehand. Returns seconds, and the report's size in MB."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        run = made_up_run(experiments, configs)
        start = time.perf_counter()
        build(run)
        return time.perf_counter() - start, paths.REPORT.stat().st_size / 1e6


if __name__ == "__main__":
    measure(1, 1)  # loads libraries and fonts
    fewest = None
    for experiments, configs in [(1, 10), (1, 100), (10, 10)]:
        seconds, megabytes = measure(experiments, configs)
        fewest = fewest or seconds
        print(
            f"{experiments * configs * len(SERVERS) * REPEATS:5,} trials "
            f"({experiments} × {configs} configs): {seconds:5.1f} s, "
            f"{seconds / fewest:4.1f} times the first; report.html {megabytes:.1f} MB"
        )
