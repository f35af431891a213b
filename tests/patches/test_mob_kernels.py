"""The two kernels as patches of the Minestom host."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import yaml

from tests.project import QUICK_JVM, QUICK_TOOL, Project, quick
from tickbench.base import paths
from tickbench.servers.tools import java_program

pytestmark = pytest.mark.slow
PATCHES = paths.WORKFLOW / "patches"
SIZES = [(0.3, 1.95), (0.45, 0.9), (0.7, 0.9), (0.975, 2.2)]  # half a width, and a height


def by_the_hosts_rule(bodies):
    x, y, z, half, height = (column[:, None] for column in bodies.T)
    dx, dz = x.T - x, z.T - z
    apart = np.maximum(abs(dx), abs(dz))
    touch = (apart < half + half.T) & (y + height > y.T) & (y < y.T + height.T)
    np.fill_diagonal(touch, False)
    root = np.sqrt(np.maximum(apart, 0.01))
    scale = -0.1 * np.minimum(1, 1 / root) / root * (touch & (apart >= 0.01))
    return np.column_stack([(scale * dx).sum(1), (scale * dz).sum(1), touch.sum(1)])


def test_tuned_pushing_follows_the_hosts_rule(java, tmp_path):
    sources = [PATCHES / "tuned-pushing/Pushes.java", Path(__file__).with_name("PrintPushes.java")]
    subprocess.run([java_program("javac"), *QUICK_TOOL, "-d", tmp_path, *sources], check=True)
    random, crowds = np.random.default_rng(0), []
    for case in range(60):
        mobs, side = random.integers(1, 600), (1, 8, 40, 200)[case % 4]
        places = random.random((mobs, 3)) * (side, 3, side) + random.choice([0, -20, 29e6])
        places[: mobs // 20] = places[0]
        crowds.append(np.column_stack([places, random.choice(SIZES[: 1 + case % 5], mobs)]))
    given = "".join(" ".join(map(repr, crowd.ravel().tolist())) + "\n" for crowd in crowds)
    command = [java_program(), *QUICK_JVM, "-cp", tmp_path, "PrintPushes"]
    lines = subprocess.check_output(command, input=given, text=True).splitlines()
    for crowd, line in zip(crowds, lines, strict=True):
        found = np.array(line.split(), float).reshape(-1, 3)
        np.testing.assert_allclose(found, by_the_hosts_rule(crowd), rtol=0, atol=1e-12)


def test_the_examples_check_passes_both_and_fails_them_spoilt(tmp_path):
    spoilt = {
        "shared-flow-field": ("FlowField.java", "return path;", "return List.of();"),
        "tuned-pushing": ("Pushes.java", "STRENGTH = 2 * 0.05", "STRENGTH = 0"),
    }
    for name, (source, old, new) in spoilt.items():
        file = shutil.copytree(PATCHES / name, tmp_path / name) / source
        file.write_text(file.read_text().replace(old, new))
    example = paths.WORKFLOW / "config/examples/kernels-in-a-server.yaml"
    check = yaml.safe_load(example.read_text())["experiments"][0]
    check["params"]["within_ticks"] = 300
    lists = {"plain": [], "sound": [*spoilt], "spoilt": [str(tmp_path / name) for name in spoilt]}
    project = Project(tmp_path)
    servers = {name: quick(patches=patches) for name, patches in lists.items()}
    project.configure(check | {"servers": [*servers]}, servers=servers)
    project.run()
    verdicts = project.by("server", "verdicts")
    assert verdicts["sound"]["verdict"] == "same"
    for scenario in check["params"]["scenarios"]:
        assert f"did not meet {scenario['name']}" in verdicts["spoilt"]["objection"]
