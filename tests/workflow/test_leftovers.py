"""What a killed run leaves is removed, and what is not ours stays."""

import contextvars
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.in_process import run_jobs
from tests.project import load, quick, wait_for
from tests.quick_project import experiment
from tickbench.servers.originals import Original, check_for_interruption
from tickbench.system.reaper import kill_orphans

posix = pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
STARTER = """
from pathlib import Path
from tickbench.system import child
child.tell_reaper = lambda *_: None
server = child.Child(["sleep", "600"], folder=Path(), log=Path("log"))
server.set_paused(True)
print(server.process.pid, flush=True)
input()
"""


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@posix
def test_only_an_orphan_of_this_folder_is_ended(tmp_path, monkeypatch):
    (here := tmp_path / "here").mkdir()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", STARTER], cwd=here, **pipes) as starter:
        server = psutil.Process(int(starter.stdout.readline()))
        try:
            monkeypatch.chdir(here)
            kill_orphans()
            starter.kill()
            starter.wait()
            monkeypatch.chdir(tmp_path)
            kill_orphans()
            assert not is_gone(server)
            monkeypatch.chdir(here)
            kill_orphans()
            wait_for(lambda: is_gone(server), seconds=10)
        finally:
            if not is_gone(server):
                server.kill()


@posix
@pytest.mark.slow
def test_the_next_run_clears_up_after_a_kill_of_the_workflow_and_its_reaper(quick_project):
    project = quick_project
    project.configure(load("e", ["s"], window_seconds=600, client="light"), servers={"s": quick()})
    workflow = project.start("snakemake", "-j1", "results/SUMMARY.md")
    server = wait_for(lambda: project.process_running("bots.light") and jvm_of(project), workflow)
    try:
        server.suspend()
        project.process_running("system.reaper").kill()
        os.killpg(workflow.pid, signal.SIGKILL)
        workflow.communicate()
        (notes := project.folder / "results/work/notes.txt").write_text("mine")
        assert not is_gone(server) and any(notes.parent.glob("*/server.jar"))
        project.configure(experiment("another"))
        project.run()
        assert is_gone(server)
        assert [*notes.parent.iterdir()] == [notes]
    finally:
        if not is_gone(server):
            server.kill()


def jvm_of(project):
    return project.process_running("server.jar")


@pytest.mark.slow
def test_the_users_files_in_our_folders_stay(quick_project):
    results = quick_project.folder / "results"
    names = ["searches/notes.txt", "searches/20260101/1", "setup/mine.ready", "logs/summary.log"]
    for file in (files := [results / name for name in names]):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("mine")
    quick_project.configure(experiment("e", kind="SEARCH"))
    assert "summary.log is in the way" in quick_project.run(code=1)
    files[-1] = files[-1].rename(files[-1].with_name("my.log"))
    quick_project.run()
    (first,) = results.glob("searches/*/progress.json")
    quick_project.configure(experiment("e", 2))
    quick_project.run()
    assert not first.parent.exists()
    assert {file.read_text() for file in files} == {"mine"}


def test_a_copy_is_stopped_within_a_large_file(tmp_path, monkeypatch):
    def no_reflink(*_):
        raise OSError

    def stop_once_begun():
        if (copy := tmp_path / "copy/region").exists() and copy.stat().st_size:
            raise KeyboardInterrupt

    monkeypatch.setattr("tickbench.servers.originals.reflink", no_reflink)
    (tmp_path / "world").mkdir()
    (tmp_path / "world/region").write_bytes(bytes(2**23))
    context = contextvars.copy_context()
    context.run(check_for_interruption.set, stop_once_begun)
    with pytest.raises(KeyboardInterrupt):
        context.run(Original(tmp_path / "world").copy_to, tmp_path / "copy")
    assert (tmp_path / "copy/region").stat().st_size < 2**22


@posix
@pytest.mark.slow
def test_ctrl_c_ends_the_copies_of_a_round_in_turns(project, monkeypatch, request):
    # A shell starts its background jobs with Ctrl-C ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    (world := project.folder / "world" / "region").mkdir(parents=True)
    for number in range(300):
        (world / f"{number}.txt").touch()
    copied = []

    def slow_disk(source, copy):
        copied.append(source)
        if len(copied) == 1:
            os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.05)
        raise OSError

    monkeypatch.setattr("tickbench.servers.originals.reflink", slow_disk)
    servers = {name: quick(heap="128M", world="world") for name in "ab"}
    project.configure(load("e", ["a", "b"], turns=True, client="light"), servers=servers)
    with pytest.raises(KeyboardInterrupt):
        run_jobs(project)
    assert len(project.attempts()) == 2
    assert len(copied) < 100
    assert not any((project.folder / "results/work").iterdir())
