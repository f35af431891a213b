import json
import os
import subprocess
import sys
from itertools import count, repeat
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from kernels.bench import paths as paths_bench
from kernels.bench import push as push_bench
from kernels.bench import timing
from kernels.bench.cli import main
from kernels.bench.timing import Contender, WrongResultError, race
from kernels.paths import path_lengths
from kernels.push import push
from tests.sections import as_markdown
from tickbench.analysis.benchmarks import stored_benchmarks
from tickbench.analysis.sections.kernels import kernel_sections


@pytest.fixture
def tiny(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(push_bench, "QUICK_SIZES", {"pen": (50, 400), "dense": (), "spread": ()})
    monkeypatch.setattr(paths_bench, "MAPS", ["study"])
    monkeypatch.setattr(paths_bench, "QUICK_SIZES", {"study": ((1_000, 1), (1_000, 2))})
    monkeypatch.setattr(timing, "MOST_ROUNDS", 2)


def test_a_race_alternates_and_leaves_the_first_call_out() -> None:
    calls: list[str] = []

    def contender(name: str) -> Contender:
        return Contender(lambda: np.array(calls.append(name)), lambda _: 0, 0)

    records = race("case", repeat({name: contender(name) for name in "ab"}), seconds=0)
    assert len(records["a"]["ms"]) == calls.count("a") - 1 >= timing.FEWEST_ROUNDS
    assert "a" * (2 * timing.CALLS_PER_TURN + 1) not in "".join(calls)


@pytest.mark.parametrize("wrong", [1e-9, np.nan])
def test_a_race_checks_every_turn(wrong: float) -> None:
    results = iter([0.0] * 12 + [wrong] * 99)
    contender = Contender(lambda: np.array(next(results)), float, 1e-12)
    with pytest.raises(WrongResultError, match="case: late is off by"):
        race("case", repeat({"late": contender}), seconds=0)


def test_no_contender_meets_an_input_twice() -> None:
    seen: dict[str, list[int]] = {"a": [], "b": []}

    def contender(name: str, number: int) -> Contender:
        return Contender(lambda: np.array(seen[name].append(number)), lambda _: 0, 0)

    race("case", ({name: contender(name, n) for name in seen} for n in count()), seconds=0)
    assert seen["a"] == seen["b"] == sorted(set(seen["a"]))


@pytest.mark.slow
@pytest.mark.usefixtures("tiny")
@pytest.mark.parametrize(
    ("benchmark", "function", "error"), [("push", push, 1e-11), ("paths", path_lengths, 1)]
)
def test_a_wrong_result_fails_the_command(
    benchmark: str,
    function: Any,
    error: float,
    tmp_path: Path,
    monkeypatch: pytest.MonkeyPatch,
    capsys: pytest.CaptureFixture[str],
) -> None:
    def spoiled(*arguments: Any, **keywords: Any) -> Any:
        result = function(*arguments, **keywords)
        result[-1] += error
        return result

    monkeypatch.setattr(f"kernels.bench.{benchmark}.{function.__name__}", spoiled)
    assert main([benchmark, "--out", str(tmp_path / "out.json")]) == 1
    assert "cpu1 is off by" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.usefixtures("tiny", "shim")
def test_gpu_timings_reach_the_report(plan_of) -> None:
    entry = {"name": "k", "kind": "kernels", "benchmarks": ["push", "paths"]}
    plan = plan_of({"experiments": [entry]})
    for stem, file in plan.benchmark_files.items():
        assert main([stem.partition("-")[0], "--out", str(file)]) == 0
    sections = kernel_sections(stored_benchmarks(plan))
    assert len(sections) == 2
    for section in map(as_markdown, sections):
        assert not section.not_run
        assert sum("GPU" in finding for finding in section.findings) == 2
        assert "kernels alone" in "".join(section.blocks)


@pytest.mark.slow
def test_the_command_lifts_thread_limits(tmp_path: Path) -> None:
    out = tmp_path / "push.json"
    script = (
        "import runpy, sys\n"
        "try: runpy.run_module('kernels.bench', run_name='__main__')\n"
        "except SystemExit: pass\n"
        "from kernels.bench.cli import BENCHMARKS, main\n"
        "BENCHMARKS['push'] = lambda quick, gpu: {}\n"
        f"sys.exit(main(['push', '--out', {str(out)!r}]))"
    )
    limits = {"OMP_NUM_THREADS": "1", "NUMBA_NUM_THREADS": "1"}
    root = Path(__file__).parents[2]
    subprocess.run(
        [sys.executable, "-c", script, "-h"], cwd=root, env=os.environ | limits, check=True
    )
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    assert json.loads(out.read_text())["host"]["threads"] == cores


@pytest.mark.slow
@pytest.mark.usefixtures("tiny")
def test_peers_give_the_same_results_and_a_row_for_each_case(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(paths_bench, "QUICK_SIZES", {"study": ((10, 1),), "own": ((10, 1),)})
    own, out = tmp_path / "own map.npy", tmp_path / "out.json"
    np.save(own, np.random.default_rng(1).random((20, 30)) > 0.35)
    assert main(["paths", "--peers", "--map", str(own), "--out", str(out)]) == 0
    assert [len(case["peers"]) for case in json.loads(out.read_text())["cases"]] == [4, 4]
    assert main(["push", "--peers", "--out", str(out)]) == 0
    rows = [line.split(" | ")[0] for line in capsys.readouterr().out.splitlines()]
    assert rows[2:4] + rows[6:] == ["| study, 10", "| own, 10", "| pen, 50", "| pen, 400"]


@pytest.mark.parametrize("content", [np.zeros((4, 4)), np.ones(4), np.array([["a"]]), None])
def test_a_file_that_is_no_map_is_refused(content, tmp_path, capsys):
    file = tmp_path / "map.npy"
    file.write_text("walls") if content is None else np.save(file, content)
    with pytest.raises(SystemExit):
        main(["paths", "--map", str(file), "--out", str(tmp_path / "out.json")])
    assert "map.npy is not a map" in capsys.readouterr().err
