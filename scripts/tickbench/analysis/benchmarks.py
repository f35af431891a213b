"""The files that `python -m kernels.bench` writes."""

import json
from collections.abc import Callable
from typing import Any

from tickbench.base.errors import UserError
from tickbench.planning.plan import Plan

Record = dict[str, Any]

FORMAT = 1
OPERATIONS = {"read": "read", "write": "write", "decode": "read all", "grow": "write a new value"}


def stored_benchmarks(plan: Plan, quoted: Callable[[str], str] = str) -> list[Record]:
    """The kernels' stored results. A missing one says why under `not_run`, through `quoted`."""
    runs = []
    for stem, file in plan.benchmark_files.items():
        unrun = {"benchmark": plan.benchmarks[stem].name}
        try:
            run = json.loads(file.read_bytes())
            if run["format"] != FORMAT:
                raise UserError(f"{file} has format {run['format']}: it needs a newer tickbench.")
            for part in (each for each in (run, run.get("gpu", {})) if "not_run" in each):
                part["not_run"] = quoted(part["not_run"])
            if "world" in run and (world := plan.benchmarks[stem].world):
                run["world"] = world.name
        except FileNotFoundError:
            run = unrun | {"not_run": "it has not run"}
        except (ValueError, KeyError, TypeError):
            run = unrun | {"not_run": f"{file.name} is damaged. Delete it to measure again"}
        runs.append(run)
    return runs


def nanoseconds(operation: Record, layout: str, figure: str) -> float:
    return float(operation["backends"][layout][f"{figure}_ms"] * 1e6 / operation["count"])
