"""Bots over ssh, with a real sshd on loopback."""

import re
import shutil
import socket
import sys
import threading
from pathlib import Path

import psutil
import pytest

from tests.bots.scene import small_server
from tests.in_process import run_jobs, tickbench
from tests.project import load, quick, wait_for
from tests.stand_ins.sshd import HOST, Sshd
from tickbench.base.errors import AttemptFailed
from tickbench.bots.remote import BotMachine
from tickbench.bots.swarm import Swarm

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="needs sshd")]
AN_HOUR_FAST = "import time\nreal = time.time\ntime.time = lambda: real() + 3600\n"


@pytest.fixture
def sshd(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Sshd(tmp_path / "ssh") as sshd:
        yield sshd


def machine(sshd, **keys):
    return {"host": HOST, "python": sys.executable, "ssh_config": str(sshd.config)} | keys


def far_bots(sshd):
    family = [psutil.Process(daemon.pid).children(recursive=True) for daemon in sshd.daemons[-1:]]
    return [each for own in family for each in own if "--tunnel" in each.cmdline()]


def assert_nothing_is_left(sshd, bots, tunnel):
    wait_for(
        lambda: not any(each.is_running() and each.status() != "zombie" for each in bots), None, 90
    )
    assert not list(sshd.far_tmp.iterdir()) and not Path(tunnel).exists()


def tunnel_of(bots):
    words = bots[0].cmdline()
    return words[words.index("--tunnel") + 1]


def test_a_trial_by_a_wrong_clock_gives_a_summary_that_names_no_host(sshd, project, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(AN_HOUR_FAST)
    (python := tmp_path / "far python").write_text(
        f'#!/bin/sh\nPYTHONPATH="{tmp_path}" exec "{sys.executable}" "$@"\n'
    )
    python.chmod(0o755)
    far = {"bots_on": machine(sshd, python=str(python)), "bot_processes": 2, "window_seconds": 4}
    entry = load("far", ["s"], bots_per_group=2, activity="chatting", **far)
    project.configure(entry, servers={"s": quick()})
    run_jobs(project)
    (row,) = project.table()
    assert row["status"] == "ok", row["reason"]
    assert float(row["client_tps"]) > 5 and 0 < float(row["link_ms"]) < 1000
    assert 0 < float(row["chat_ms_p50"]) < 3000 and 0 < float(row["bot_cores"]) < 1
    assert "bots from another machine" in project.summary
    assert not list(sshd.far_tmp.iterdir())
    tickbench(project, "export", "--out", "bundle.zip")
    shutil.unpack_archive(project.folder / "bundle.zip", project.folder / "bundle")
    shared = [project.folder / "results/report.html", *(project.folder / "bundle").rglob("*.*")]
    assert len(shared) > 5 and not [each for each in shared if HOST.encode() in each.read_bytes()]


def test_a_cut_tunnel_fails_the_trial_with_its_cause(sshd, project):
    project.configure(
        load("far", ["s"], bots_on=machine(sshd), window_seconds=300), servers={"s": quick()}
    )
    seen = []

    def cut_in_the_window():
        log = wait_for(lambda: next(project.folder.glob("results/**/bots.log"), None))
        wait_for(lambda: log.read_text().count("time_packet") > 5)
        seen.extend([bots := far_bots(sshd), tunnel_of(bots)])
        sshd.cut()

    threading.Thread(target=cut_in_the_window, daemon=True).start()
    run_jobs(project, code=1)
    (row,) = project.table()
    assert row["status"] == "failed"
    assert re.match(
        "ssh lost its connection to the bots' machine. .*(closed|Broken)", row["reason"]
    )
    assert_nothing_is_left(sshd, *seen)
    assert not project.processes()


def swarm_on(keys, folder, port):
    tunnel = BotMachine.model_validate(keys), port
    server = small_server("minestom")
    return Swarm(folder / "bots.log", print, "light", server, processes=2, tunnel=tunnel)


def test_a_link_that_falls_silent_ends_both_sides(sshd, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        swarm = swarm_on(machine(sshd), tmp_path, server.getsockname()[1])
        with swarm.child:
            wait_for(lambda: swarm.poll() or swarm.is_ready)
            swarm.order("join", "ann", port=1, view_distance=2)
            with server.accept()[0] as arrived:
                assert b"127.0.0.1" in arrived.recv(1000)
                bots = far_bots(sshd)
                tunnel = tunnel_of(bots)
                assert Path(tunnel).stat().st_mode & 0o077 == 0
                sshd.fall_silent()
                with pytest.raises(AttemptFailed, match=r"lost its connection.*not responding"):
                    wait_for(swarm.poll)
            assert_nothing_is_left(sshd, bots, tunnel)


@pytest.mark.parametrize("fault", ["key", "python"])
def test_a_machine_that_is_not_set_up_says_why(sshd, tmp_path, fault):
    (bare := tmp_path / "bare").write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
    bare.chmod(0o755)
    if fault == "key":
        (sshd.folder / "user.pub").write_text("")
    why = "could not connect.*Permission denied" if fault == "key" else "pip install llvmlite"
    with socket.create_server(("127.0.0.1", 0)) as server:
        swarm = swarm_on(machine(sshd, python=str(bare)), tmp_path, server.getsockname()[1])
        with swarm.child, pytest.raises(AttemptFailed, match=why):
            wait_for(swarm.poll, seconds=120)
    assert not list(sshd.far_tmp.iterdir())
