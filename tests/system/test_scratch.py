"""The folders that servers run in."""

import subprocess
import sys

import pytest

from tickbench.base import paths

HOLDER = """
import sys
from pathlib import Path
from tickbench.base import paths
with paths.scratch_folder(Path(sys.argv[1])) as folder:
    (folder / "world").mkdir(parents=True)
    print(folder, flush=True)
    input()
"""


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TICKBENCH_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("project", ["plain", "c++"])
def test_only_the_folder_of_a_dead_process_is_swept(tmp_path, project):
    work = tmp_path / project / "work"
    (users := work / "0123abcd").mkdir(parents=True)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOLDER, work / "a"], **pipes) as holder:
        folder = type(work)(holder.stdout.readline().strip())
        paths.sweep_scratch(work)
        assert (folder / "world").is_dir()
        holder.kill()
    assert folder.is_dir()
    paths.sweep_scratch(work)
    assert {*work.iterdir(), *folder.parent.iterdir()} == {users}


@pytest.mark.parametrize("name", ["c++", "wow!"])
def test_a_path_that_paper_refuses_is_avoided_even_behind_a_link(tmp_path, monkeypatch, name):
    (tmp_path / name).mkdir()
    (tmp_path / "link").symlink_to(tmp_path / name)
    for cache in ("cache", f"{name}/cache"):
        monkeypatch.setenv("TICKBENCH_CACHE", str(tmp_path / cache))
        with paths.scratch_folder(tmp_path / "link" / "work" / "a") as folder:
            folder.mkdir()
            assert not {"!", "+"} & set(str(folder.resolve()))
        assert not [*folder.parent.glob(f"{folder.name}*")]
