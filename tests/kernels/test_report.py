import json
from typing import Any

import pytest

from tests.derived import (
    table,
    write_tables,
)
from tests.sections import as_markdown
from tickbench.analysis.benchmarks import stored_benchmarks
from tickbench.analysis.sections.kernels import kernel_sections
from tickbench.base import paths
from tickbench.base.errors import UserError


def timings(**medians: float) -> dict[str, Any]:
    return {
        name: {"median_ms": ms, "q1_ms": 0.9 * ms, "q3_ms": 1.1 * ms, "ms": [ms], "error": 0}
        for name, ms in medians.items()
    }


@pytest.fixture
def section(plan_of):
    def made(benchmark="push", **run):
        entry = {"name": "k", "kind": "kernels", "benchmarks": [benchmark]}
        plan = plan_of({"experiments": [entry]})
        (file,) = plan.benchmark_files.values()
        fixed = {"format": 1, "benchmark": benchmark, "host": {"cpu": "Test CPU", "threads": 2}}
        paths.write_atomically(file, json.dumps(fixed | run))
        write_tables(plan)
        return as_markdown(kernel_sections(stored_benchmarks(plan))[0])

    return made


@pytest.mark.slow
def test_pushing_gives_gains_and_break_evens(section):
    cases = [
        {
            "scenario": "dense",
            "mobs": mobs,
            "backends": timings(baseline=20 * ms if ms > 1 else 3, cpu1=ms, cpu=ms / 4, gpu=gpu),
        }
        for mobs, ms, gpu in ((1_000, 1, 0.5), (4_000, 4, 5), (16_000, 16, 8))
    ]
    loss = {"worst_error": 0.25, "mobs_gaining": 4, "mobs_losing": 2, "mobs_affected": 6}
    precision = [{"scenario": "dense", "mobs": 16_000, "distance": 0} | loss]
    made = section(benchmark="push", gpu={"name": "Card"}, cases=cases, precision=precision)
    gain, one_core, all_cores, single = made.findings
    assert "3.0x (dense, 1,000 mobs) to 20.0x (dense, 16,000 mobs)" in gain
    assert one_core.endswith("one core: dense from between 4,000 and 16,000 mobs.")
    assert all_cores.endswith("all cores: dense not at 16,000 mobs, the most measured.")
    assert "6 of 16,000 mobs" in single and "25.0%" in single
    assert "10.5281/zenodo.23008263" in made.blocks[0]
    assert "| dense | 16,000 | 5.30 | 320 ±10% | 16.0 ±10% |" in made.blocks[1]
    assert len(table("kernel_push")) == 12
    assert made.draw("kernel_push.png").startswith(b"\x89PNG")


@pytest.mark.slow
def test_paths_say_where_the_field_stops_paying_and_why_no_gpu_ran(section):
    cases = [
        {
            "map": "study",
            "mobs": 1_000,
            "targets": targets,
            "backends": timings(
                astar_baseline=50, field_baseline=3, astar_cpu1=10, field_cpu1=targets / 2
            ),
        }
        for targets in (1, 8, 64)
    ]
    made = section(benchmark="paths", gpu={"not_run": "no driver"}, cases=cases)
    assert r"at 6.0x (study, 1,000 mobs), and A\* at 5.0x (study, 1,000 mobs)" in made.findings[0]
    assert made.findings[1].endswith("on the study map, from between 8 and 64 targets.")
    assert made.not_run == ["Mob pathfinding on the GPU: no driver."]


def test_refuses_another_format(section):
    with pytest.raises(UserError, match="has format 2: it needs a newer tickbench"):
        section(format=2)
