"""What the docs of the last release show still works. docs.tar.xz has them, with their configs."""

import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import pytest
import typer

from tickbench.analysis.next_trials import current_plan
from tickbench.base import paths
from tickbench.cli import make_app
from tickbench.planning.sources import Sources

DOCS = Path(__file__).with_name("docs.tar.xz")
with tarfile.open(DOCS) as archive:
    FILES = {it.name: archive.extractfile(it).read().decode() for it in archive if it.isfile()}
GUIDES = "".join(text for name, text in FILES.items() if name.startswith("docs/guides"))
CONFIGS = [name for name in FILES if name.endswith(".yaml") and "experiments:" in FILES[name]]
NAMED_FILES = [
    *("home/fork/server.jar", "home/smp/world/level.dat", "home/smp/world/region/r.0.0.mca"),
    *(f"checkouts/{name}/wrangler.jsonc" for name in ("baseline", "optimised")),
]


@pytest.fixture
def released(plan_of, monkeypatch):
    """A folder with those files, and with an empty stand-in for each file that they name."""
    shutil.unpack_archive(DOCS)
    monkeypatch.setenv("TICKBENCH_GPU", "1")
    monkeypatch.setenv("HOME", str(Path("home").resolve()))
    for name in NAMED_FILES:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith(".jar"):
            zipfile.ZipFile(name, "w").close()
        else:
            Path(name).write_text("{}")


@pytest.mark.parametrize("name", CONFIGS)
def test_its_configs_are_planned(name, released):
    assert current_plan(Sources(files=[Path(name)])).trials


def test_the_configs_of_its_guides_are_planned(released):
    configs = re.findall(r"^```yaml\n(.*?)^```", GUIDES, re.MULTILINE | re.DOTALL)
    assert len(configs) >= 5
    for config in configs:
        Path("my.yaml").write_text(config, encoding="utf-8")
        assert current_plan(Sources(files=[Path("my.yaml")])).trials


@pytest.mark.slow
def test_its_own_kind_runs(project):
    shutil.unpack_archive(DOCS, project.folder)
    project.run("--configfile", "config/examples/own-kind.yaml", "--config", "repeats=1")
    assert {row["status"] for row in project.table()} == {"ok"}
    assert "where the wait goes" in project.summary


def test_its_commands_have_their_options():
    commands = typer.main.get_command(make_app()).commands
    shown = re.findall(r"(?:^ {4}|`)tickbench ([a-z-]+)([^`\n|&;]*)", "".join(FILES.values()), re.M)
    assert len(shown) > 50
    for name, rest in (each for each in shown if each[0] not in ("run", "--help")):
        known = {word for each in commands[name].params for word in each.opts}
        assert set(re.findall(r"(?<= )--[a-z-]+", rest)) <= known | {"--help"}, name


def test_its_keys_are_in_the_reference():
    keys = re.compile(r"^\| `([\w.]+)`", re.MULTILINE)
    name = "docs/reference/config-reference.md"
    today = keys.findall((paths.WORKFLOW / name).read_text(encoding="utf-8"))
    assert len(released := keys.findall(FILES[name])) > 100
    assert set(released) <= set(today)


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
