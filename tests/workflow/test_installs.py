"""Installed from a wheel and from a git URL, and run far from the checkout."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from tests.project import load, quick
from tickbench.base import paths

ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
# What the workflow reads from beside its code.
WORKFLOW_FOLDERS = ("config", "envs", "kernels", "patches", "profiles", "rules", "scripts")


def call(*command, folder):
    done = subprocess.run(
        command, cwd=folder, env=ENVIRONMENT, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """Holds the checkout's files as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    call("git", "init", folder=folder)
    call("git", f"--work-tree={paths.WORKFLOW}", "add", "--all", folder=folder)
    call("git", *author, "commit", "--no-gpg-sign", "--message=All", folder=folder)
    call("git", "reset", "--hard", folder=folder)
    return folder


def wheel(repository, folder):
    call(sys.executable, "-m", "build", "--wheel", "--outdir", folder, folder=repository)
    return next(folder.glob("*.whl"))


def git_url(repository, folder):
    return f"git+{repository.as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "server"),
    [(wheel, quick()), (git_url, {"type": "flying-squid"})],
    ids=["wheel", "git"],
)
def test_an_install_produces_a_summary_and_a_report(source, server, repository, tmp_path):
    venv = tmp_path / "an env"
    call(sys.executable, "-m", "venv", "--without-pip", venv, folder=tmp_path)
    programs = venv / ("Scripts" if sys.platform == "win32" else "bin")
    pip = [sys.executable, "-m", "pip", "--python", venv]
    call(*pip, "install", "--no-deps", source(repository, tmp_path), folder=tmp_path)
    packages = next(venv.rglob("site-packages"))
    assert [each.name for each in packages.iterdir() if each.suffix != ".dist-info"] == [
        "tickbench"
    ]
    # It borrows this environment's libraries, but not its link to the checkout.
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    where = "from tickbench import paths; print(paths.WORKFLOW)"
    workflow = Path(call(programs / "python", "-c", where, folder=tmp_path).strip())
    assert workflow.is_relative_to(packages)
    left_out = (":!scripts/tickbench", ":!scripts/benchmarks")
    files = call("git", "ls-files", *WORKFLOW_FOLDERS, *left_out, folder=repository)
    assert [file for file in files.splitlines() if not (workflow / file).is_file()] == []

    folder, tickbench = tmp_path / "my bénch", programs / "tickbench"
    call(tickbench, "init", folder, folder=tmp_path)
    assert "threads/minestom-1-thread" in call(tickbench, "run", "-n", folder=folder)
    small = {"servers": {"s": server}, "experiments": [load("e", ["s"])]}
    (folder / "small.yaml").write_text(yaml.safe_dump(small | {"limits": {"quiet": 0}}))
    call(tickbench, "run", "--configfile", "small.yaml", folder=folder)
    assert "Of 1 trial: 1 ok" in (folder / paths.SUMMARY).read_text(encoding="utf-8")
    assert "It passed every check." in (folder / paths.REPORT).read_text(encoding="utf-8")
