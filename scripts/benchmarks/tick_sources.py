"""Tick times of the Minestom host from its JMX bean, beside JFR's of the same ticks.

python -m benchmarks.tick_sources
"""

import csv
import json
import tempfile
from pathlib import Path

import numpy as np

from tests.project import Project, load


def both_sources(attempt):
    start, end = json.loads((attempt / "attempt.json").read_bytes())["spans"]["window"]
    with (attempt / "trace.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if start <= float(row["time"]) < end]
    events = ("tick", "method_tick")
    return [[float(row["value"]) for row in rows if row["event"] == event] for event in events]


def main():
    server = {"type": "minestom", "threads": 1, "heap": "1G", "tick_source": "bean"}
    params = {"groups": 4, "pen_size": 32, "warmup_ticks": 300, "window_seconds": 20}
    experiment = load("e", ["s"], {"mobs": [400, 1600, 6400]}, client="light", **params)
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        project.configure(experiment, servers={"s": server})
        workflow = project.start("snakemake", "-j1", "results/SUMMARY.md")
        said = workflow.communicate()[0]
        assert workflow.returncode == 0, said
        for row in project.table():
            bean, trace = both_sources(project.folder / row["evidence"])
            print(f"{row['config']}: {len(bean)} ticks by the bean, and {len(trace)} by JFR")
            figures = [(np.mean(each), *np.percentile(each, [50, 95])) for each in (bean, trace)]
            for name, one, other in zip(("mean", "p50", "p95"), *figures, strict=True):
                print(f"  {name}: {one:.3f} and {other:.3f} ms, {one / other - 1:+.2%}")


if __name__ == "__main__":
    main()
