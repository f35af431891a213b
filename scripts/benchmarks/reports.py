"""Times `tickbench run` over 100 and 1,000 finished, made-up trials: tables, summary and report.

Run it from the checkout's root: python -m benchmarks.reports
"""

import contextlib
import random
import subprocess
import tempfile
import time
from pathlib import Path

import yaml

from tests.project import BIN, load
from tests.stand_ins.evidence import store_attempt
from tickbench.base import paths
from tickbench.planning.identity import identity_of
from tickbench.planning.planner import make_plan
from tickbench.planning.runs import Run
from tickbench.planning.sources import Sources
from tickbench.system.host import this_host
from tickbench.trials.attempts import attempts_at

SERVERS = {"base": {"type": "flying-squid"}, "new": {"type": "flying-squid"}}
REPEATS = 5
CONFIG = Path("scale.yaml")


def made_up_run(experiments, configs):
    """In the working folder, with ten trials for each config."""
    matrix = {"mobs": list(range(10, 10 + configs))}
    entries = [load(f"e{n}", list(SERVERS), matrix, REPEATS) for n in range(experiments)]
    CONFIG.write_text(yaml.safe_dump({"servers": SERVERS, "experiments": entries}))
    plan = make_plan(Sources(files=[CONFIG]))
    chance = random.Random(1)
    log = [f"[12:00:00 INFO]: line {n} of what a server says" for n in range(200)]
    for trial in plan.trials.values():
        store_attempt(trial, chance.uniform(10, 12), console=log, host=this_host())
        (attempt,) = attempts_at(trial)  # Its record is to be as large as a real one.
        server = trial.server.model_dump(mode="json", by_alias=True)
        parts = {"identity": identity_of(trial), "server": server, "params": trial.params}
        attempt.save(attempt.record.model_copy(update=parts))
        trial.marker.touch()
    return Run(id="first", plan=plan)


def measure(experiments, configs):
    """Nothing is cached beforehand. Returns seconds, and the report's size in MB."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        trials = len(made_up_run(experiments, configs).plan.trials)
        command = [BIN / "tickbench", "run", "--quiet=all", "--configfile", CONFIG]
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        assert done.returncode == 0, done.stderr
        assert f"Of {trials:,} trials: {trials:,} ok" in paths.SUMMARY.read_text(encoding="utf-8")
        return seconds, paths.REPORT.stat().st_size / 1e6


if __name__ == "__main__":
    fewest = None
    for experiments, configs in [(1, 10), (1, 100), (10, 10)]:
        seconds, megabytes = measure(experiments, configs)
        fewest = fewest or seconds
        print(
            f"{experiments * configs * len(SERVERS) * REPEATS:5,} trials "
            f"({experiments} × {configs} configs): {seconds:5.1f} s, "
            f"{seconds / fewest:4.1f} times the first; report.html {megabytes:.1f} MB"
        )
