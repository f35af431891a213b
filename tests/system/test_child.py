"""Processes that detach themselves, and logs that cannot be written."""

import contextlib
import errno
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tickbench.system.child import Child, run_to_end

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the programs fork")
needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")

DETACHING = """
import os, signal, sys, time
from pathlib import Path

if not os.fork():
    os.setsid()
    if not os.fork():
        os.closerange(0, 3)
        signal.signal(signal.SIGTERM, lambda *_: (Path("saved").touch(), os._exit(0)))
        Path("part").write_text(str(os.getpid()))
        Path("part").rename("pid")
        time.sleep(60)
    os._exit(0)
os.wait()
Path("detached").touch()
sys.stdin.read()
"""
JOB = """
import sys, time
from pathlib import Path
from tickbench.system.child import Child

Child([sys.executable, "-c", sys.argv[1]], folder=Path(), log=Path("log"))
time.sleep(60)
"""


def soon(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def python(code, folder, **options):
    return Child([sys.executable, "-c", code], folder=folder, **{"log": folder / "log"} | options)


def stray_in(folder):
    assert soon(lambda: (folder / "pid").exists() and (folder / "detached").exists())
    return psutil.Process(int((folder / "pid").read_text()))


@pytest.mark.parametrize("server_exits", [True, False])
def test_a_detached_child_ends_with_its_server_and_no_other_does(tmp_path, server_exits):
    (other := tmp_path / "other").mkdir()
    with python(DETACHING, tmp_path) as server, python(DETACHING, other):
        stray, bystander = stray_in(tmp_path), stray_in(other)
        with server:
            assert stray not in server.process.children(recursive=True)
            if server_exits:
                server.close_input()
                assert server.exit_code(wait=20) == 0
        assert soon(lambda: has_ended(stray))
        assert not has_ended(bystander)


def test_a_detached_child_is_asked_to_exit_too(tmp_path):
    with python(DETACHING, tmp_path) as server:
        stray_in(tmp_path)
        server.ask_to_exit(0.3)
        assert soon((tmp_path / "saved").exists)


def test_a_detached_child_ends_when_the_job_is_killed(tmp_path):
    with subprocess.Popen([sys.executable, "-c", JOB, DETACHING], cwd=tmp_path) as job:
        try:
            stray = stray_in(tmp_path)
        finally:
            job.kill()
    assert soon(lambda: has_ended(stray))


@needs_full_device
def test_a_full_log_reaches_the_owner_and_the_output_is_still_read(tmp_path):
    lines = []
    talker = "import time; print('line\\n' * 50_000, end='', flush=True); time.sleep(60)"
    with python(talker, tmp_path, log=Path("/dev/full"), on_line=lines.append) as server:
        assert soon(lambda: len(lines) == 50_000)  # more than a pipe holds
        with pytest.raises(OSError) as raised:
            server.exit_code()
    assert (raised.value.errno, raised.value.filename) == (errno.ENOSPC, "/dev/full")
    assert has_ended(server.process)


@needs_full_device
@pytest.mark.parametrize("own", [None, KeyError])
def test_a_full_log_is_raised_after_clean_up_unless_the_owner_fails(tmp_path, own):
    code = f"print('hello', flush=True)\n{DETACHING}"
    with pytest.raises(own or OSError), python(code, tmp_path, log=Path("/dev/full")) as server:
        stray = stray_in(tmp_path)
        if own:
            raise own
    assert soon(lambda: has_ended(server.process) and has_ended(stray))


@needs_full_device
def test_a_tool_that_fails_on_a_full_disk_is_not_blamed(tmp_path):
    command = [sys.executable, "-c", "open('/dev/full', 'wb', 0).write(b'x')"]
    with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)) as raised:
        run_to_end(command, folder=tmp_path, log=tmp_path / "log")
    assert raised.value.errno == errno.ENOSPC
