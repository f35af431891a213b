"""The example workflow for a fork's pull requests."""

import dataclasses
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.kinds.bisect.repository import host_with_history
from tests.project import BIN, QUICK_JVM, SMALL_LOAD
from tickbench.base import paths
from tickbench.servers.tools import JDK

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name == "nt", reason="its steps need bash")]
WORKFLOW = paths.WORKFLOW / "docs/example/github-actions.yml"


def test_actionlint_takes_it_and_would_not_take_a_misspelling(tmp_path):
    source = Path(__file__).with_name("actionlint.yaml")
    (tool := dataclasses.replace(JDK, name="actionlint", source=source)).install()
    misspelt = tmp_path / "misspelt.yml"
    misspelt.write_text(WORKFLOW.read_text().replace("github.token", "github.tokn"))
    lint = [tool.folder / "bin/actionlint"]
    files = (WORKFLOW, paths.WORKFLOW / ".github/workflows/first-contact.yml", misspelt)
    assert [subprocess.run([*lint, file]).returncode for file in files] == [0, 0, 1]


def test_its_commands_measure_base_and_head_and_post_a_comment(tmp_path):
    host_with_history(tmp_path / "server", 3, slow_from=3, unbuildable=1)
    config = yaml.safe_load(WORKFLOW.with_name("pull-request.yaml").read_bytes())
    # The commits of tests/kinds/bisect, which are built already. The one between does not build.
    config["servers"]["base"]["source"]["revision"] += "^1"
    config["servers"]["base"] |= {"jvm": QUICK_JVM, "heap": "512M"}
    check, speed = config["experiments"]
    check["params"] = {"scenarios": ["job-taking"], "idle_ticks": 20, "client": "light"}
    speed |= {"minutes": 0.01, "long_run_seconds": 0}
    speed["params"] |= SMALL_LOAD | {"mobs": 300}
    (tmp_path / "server/.github").mkdir()
    (tmp_path / "server/.github/tickbench.yaml").write_text(
        yaml.safe_dump(config | {"limits": {"quiet": 0}})
    )
    (gh := tmp_path / "gh").write_text('#!/bin/sh\ncp "$5" posted.md\n')
    gh.chmod(0o755)
    path = os.pathsep.join([str(tmp_path), str(BIN), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "GITHUB_STEP_SUMMARY": "step.md", "PULL_REQUEST": "1"}

    steps = yaml.safe_load(WORKFLOW.read_bytes())["jobs"]["measure"]["steps"]
    _install, *scripts = (step["run"] for step in steps if "run" in step)
    shell = [shutil.which("bash"), "-e", "-c"]
    ends = [subprocess.run([*shell, each], cwd=tmp_path, env=environment) for each in scripts]
    assert [each.returncode for each in ends] == [0, 4, 0]  # one round settles nothing
    comment = (tmp_path / "posted.md").read_text(encoding="utf-8")
    assert comment == (tmp_path / "step.md").read_text(encoding="utf-8")
    assert "The check behaviour, on head: **held**" in comment
    assert "| speed | head | base | mean tick time |" in comment
    assert "beyond its noise" not in comment  # one round shows no frame's noise
    assert (tmp_path / steps[-1]["with"]["path"]).exists()
