"""Every import, command and config that 8a255cb offered still works."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from typer.testing import CliRunner

from tests.released.offer import cells_of, keys_of, make_placeholders, options_of
from tickbench.analysis.next_trials import current_plan
from tickbench.base import paths
from tickbench.cli import make_app
from tickbench.planning.sources import Sources

OFFERED = yaml.load(Path(__file__).with_name("offered-1.yaml").read_bytes(), yaml.CSafeLoader)


def test_its_commands_and_options():
    today = options_of(make_app())
    for command, options in OFFERED["options"].items():
        assert set(options) <= set(today[command])


def test_the_quick_list_of_commands_is_the_whole_one():
    quick, whole = (
        CliRunner().invoke(make_app(only_listed=it), ["--help"]) for it in (True, False)
    )
    assert "compare-worlds" in quick.output and quick.output == whole.output


def test_its_config_keys():
    schema = json.loads((paths.WORKFLOW / "config/schema.json").read_bytes())
    assert set(OFFERED["keys"]) - keys_of(schema) == set()


@pytest.mark.parametrize("name", OFFERED["configs"])
def test_its_configs_ask_for_the_same_trials(name, plan_of, monkeypatch):
    example = OFFERED["configs"][name]
    make_placeholders(OFFERED["files"])
    monkeypatch.setenv("TICKBENCH_GPU", "1")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(Path("home").resolve()))
    Path("my.yaml").write_text(yaml.safe_dump(example["config"]))
    # One with no experiments of its own takes those of the default run, whatever they now are.
    has_own = "experiments" in example["config"]
    expected = example["trials"] if has_own else cells_of(current_plan(Sources()))
    assert cells_of(current_plan(Sources(files=[Path("my.yaml")]))) == expected


def test_its_way_to_the_workflow():
    """test_module.py runs it as a module."""
    from tickbench.paths import WORKFLOW

    assert (WORKFLOW / "Snakefile").is_file()


@pytest.mark.slow
def test_its_kernels():
    from kernels.gpu import GpuUnavailableError
    from kernels.paths import flow_field, path_lengths
    from kernels.push import push
    from kernels.storage import Light, Sections

    assert np.allclose(push([0, 0.25], [0, 0], [0, 0], backend="cpu1"), [[-0.05, 0], [0.05, 0]])
    assert flow_field([[1, 1, 0, 1]], (0, 0)).tolist() == [[0, 1, -1, -1]]
    assert path_lengths([[1, 1, 1]], [(0, 2), (0, 1)], (0, 0), method="astar").tolist() == [2, 1]
    sections = Sections(np.zeros((2, 4096), int), "packed")
    sections.write([4100], [7])
    assert (list(sections.read([0, 4100])), sections.nbytes) == ([0, 7], 518)
    assert list(Light(np.full((1, 4096), 15), "shared").read([0])) == [15]
    assert issubclass(GpuUnavailableError, Exception)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "options"),
    [
        ("kernels.bench", ["push", "paths", "storage", "--sizes", "--sample", "--out"]),
        ("tickbench.worlds.benchmark", ["--chunks"]),
    ],
)
def test_its_programs(module, options):
    command = [sys.executable, "-m", module, "--help"]
    said = subprocess.check_output(command, cwd=paths.WORKFLOW, text=True)
    assert all(option in said for option in options)


@pytest.mark.slow
@pytest.mark.parametrize(
    "module",
    [
        "tickbench.worlds.sample",
        "tests.bots.benchmark",
        "tests.profiling.measure",
        "tests.report.scale",
        "tests.soak",
    ],
)
def test_its_other_modules_load(module):
    assert __import__(module)


def test_its_make_targets():
    lines = (paths.WORKFLOW / "Makefile").read_text(encoding="utf-8").splitlines()
    targets = {line.partition(":")[0] for line in lines}
    assert {"run", "test", "test-quick", "lint", "reference", "soak"} <= targets
