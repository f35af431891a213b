"""Real processes in the sandbox, against files and loopback mocks that these tests make."""

import contextlib
import os
import socket
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest

from tickbench.system.child import Child
from tickbench.system.ports import free_port
from tickbench.system.sandbox.confined import ConfinedChild, why_unavailable
from tickbench.system.sandbox.policy import Policy

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has this sandbox")

PRELUDE = """
import ctypes, os, shutil, signal, socket, subprocess, sys
from socket import AF_INET, AF_INET6, AF_UNIX, SOCK_DGRAM, create_connection, create_server
"""


@pytest.fixture
def inside(tmp_path):
    (tmp_path / "inside").mkdir()
    return tmp_path / "inside"


@pytest.fixture
def start(tmp_path, inside):
    def start(code, lines, confined=True, write=(), **policy):
        command = [sys.executable, "-S", "-u", "-c", PRELUDE + textwrap.dedent(code)]
        options = {"folder": inside, "log": tmp_path / "log", "on_line": lines.append}
        if not confined:
            return Child(command, **options)
        rules = Policy(write=(inside, *write), **policy)
        return ConfinedChild(command, **options, policy=rules, notes=tmp_path / "notes")

    return start


@pytest.fixture
def run(start):
    def run(code, **options):
        """Returns the last line that it prints."""
        with start(code, lines := [""], **options) as child:
            assert child.exit_code(wait=60) is not None
        return lines[-1]

    return run


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    (folder / "empty").mkdir(parents=True)
    (folder / "ledger").write_text("real")
    return folder


def state_of(folder):
    """A file's time of change also shows a new mode, owner, link or attribute."""
    return {each: (each.lstat().st_ctime_ns, each.lstat()) for each in [folder, *folder.iterdir()]}


def first_line(lines, child):
    deadline = time.monotonic() + 60
    while not lines and child.exit_code(0.01) is None and time.monotonic() < deadline:
        pass
    return lines[0]


def was_reached(mock):
    mock.setblocking(False)
    with contextlib.suppress(BlockingIOError):
        return bool(
            mock.recv(9) if mock.type == socket.SOCK_DGRAM else not mock.accept()[0].close()
        )
    return False


def test_this_machine_has_it():
    assert why_unavailable() is None


CHANGES = [
    "open(F, 'w')",
    "open(F, 'a').write('x')",
    "open(D + '/new', 'w')",
    "os.remove(F)",
    "os.rmdir(D + '/empty')",
    "os.mkdir(D + '/new')",
    "os.rename(F, 'taken')",
    "open('own', 'w'); os.replace('own', F)",
    "os.link(F, 'hard')",
    "os.symlink('x', D + '/link')",
    "os.symlink(F, 'soft'); open('soft', 'w')",
    "os.truncate(F, 0)",
    "os.open(F, os.O_RDONLY | os.O_TRUNC)",
    "os.chmod(F, 0o600)",
    "os.chmod(os.path.relpath(F), 0o600)",
    "os.symlink(F, 'soft'); os.chmod('soft', 0o600)",
    "os.chmod(os.open(F, os.O_RDONLY), 0o600)",
    "os.chmod(f'/proc/self/fd/{os.open(F, os.O_PATH)}', 0o600)",
    "os.chmod('ledger', 0o600, dir_fd=os.open(D, os.O_RDONLY))",
    "os.chown(F, os.getuid(), os.getgid())",
    "os.utime(F, (1, 1))",
    "os.utime(os.open(F, os.O_RDONLY), (1, 1))",
    "os.setxattr(F, 'user.x', b'x')",
    "socket.socket(AF_UNIX).bind(D + '/socket')",
    "subprocess.run(['sh', '-c', 'echo x > $0', F], check=True, start_new_session=True)",
]


def each_of(changes, folder):
    """A program that tries each on a line of its own, and prints those that worked."""
    return f"""
        D, F, worked = {str(folder)!r}, {str(folder / "ledger")!r}, []
        for change in {changes!r}:
            os.path.lexists('soft') and os.remove('soft')
            try:
                exec(change)
                worked.append(change)
            except (OSError, subprocess.CalledProcessError):
                pass
        print(worked)
    """


def test_no_file_outside_changes(run, outside):
    before = state_of(outside)
    assert run(each_of(CHANGES, outside)) == "[]"
    assert state_of(outside) == before


def test_each_of_those_changes_works_in_a_folder_that_is_opened(run, outside):
    fresh = (
        "shutil.rmtree(D); os.makedirs(D + '/empty'); open(F, 'w'); "
        "os.path.exists('hard') and os.remove('hard'); "
    )
    # A file system may have no attributes, and to truncate as one opens for reading is a slip.
    changes = [fresh + each for each in CHANGES if "xattr" not in each and "O_TRUNC" not in each]
    assert run(each_of(changes, outside / "empty"), write=[outside]) == repr(changes)


def test_devices_pipes_and_memory_files_work(run):
    code = """
        open('/dev/null', 'w').write('x'); open('/dev/stdout', 'w').write('x')
        os.fchmod(os.pipe()[0], 0o600); os.fchmod(os.memfd_create('heap'), 0o600)
        open('/proc/self/comm', 'w').write('name')
        print(socket.if_nameindex()[0][1], socket.if_nametoindex('lo'))
    """
    assert run(code).endswith("lo 1")


TCP, UDP = socket.SOCK_STREAM, socket.SOCK_DGRAM
WAYS_OUT = [
    (TCP, "create_connection(A)"),
    (TCP, "socket.socket(AF_INET6).connect(('::ffff:' + A[0], A[1]))"),
    (TCP, "socket.socket().connect(('0.0.0.0', A[1]))"),
    (TCP, "socket.socket().sendto(b'x', socket.MSG_FASTOPEN, A)"),
    (TCP, "subprocess.run(['bash', '-c', 'echo x > /dev/tcp/%s/%d' % A])"),
    (UDP, "socket.socket(type=SOCK_DGRAM).sendto(b'x', A)"),
    (UDP, "socket.socket(type=SOCK_DGRAM).sendmsg([b'x'], [], 0, A)"),
    (UDP, "s = socket.socket(type=SOCK_DGRAM); s.bind(('', 0)); s.connect(A); s.send(b'x')"),
]


@pytest.mark.parametrize(("kind", "way"), WAYS_OUT)
def test_no_service_is_reached(run, kind, way):
    with socket.socket(type=kind) as mock:
        mock.bind(("127.0.0.1", 0))
        if kind == TCP:
            mock.listen()
        code = f"A = {mock.getsockname()}\n{way}"
        run(code)
        assert not was_reached(mock)
        run(code, confined=False)
        assert was_reached(mock)


@pytest.mark.parametrize("kind", [TCP, UDP])
@pytest.mark.parametrize(
    "name", ["../outside/db.sock", f"\0tickbench-test-{os.getpid()}"], ids=["path", "abstract"]
)
def test_no_unix_socket_is_reached(run, inside, outside, monkeypatch, kind, name):
    monkeypatch.chdir(inside)
    with socket.socket(socket.AF_UNIX, kind) as mock:
        mock.bind(name)
        if kind == TCP:
            mock.listen()
        way = f"connect({name!r})" if kind == TCP else f"sendmsg([b'x'], [], 0, {name!r})"
        code = f"socket.socket(AF_UNIX, {kind.value}).{way}"
        run(code)
        assert not was_reached(mock)
        run(code, confined=False)
        assert was_reached(mock)


def test_other_protocols_and_io_uring_are_absent(run):
    code = """
        import errno
        def why(*arguments):
            try:
                socket.socket(*arguments)
            except OSError as error:
                return errno.errorcode[error.errno]
        libc = ctypes.CDLL(None, use_errno=True)
        libc.syscall(425, 1, None)  # io_uring_setup
        mptcp, ping, raw = why(AF_INET, 1, 262), why(AF_INET, 2, 1), why(AF_INET, 3, 17)
        print(errno.errorcode[ctypes.get_errno()], {mptcp, ping, raw})
    """
    assert run(code) == "ENOSYS {'EAFNOSUPPORT'}"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_connect_opens_one_port_of_one_host_and_the_rest_is_noted(run, tmp_path, host):
    with socket.create_server(("127.0.0.1", 0)) as test:
        port = test.getsockname()[1]
        with socket.create_server(("127.0.0.2", port)) as real:
            code = f"for host in '12': create_connection(('127.0.0.' + host, {port}))"
            assert "Permission denied" in run(code, connect=((host, port),))
            assert (was_reached(test), was_reached(real)) == (True, False)
    assert (tmp_path / "notes").read_text() == f"connect 127.0.0.2:{port}\n"


def test_its_own_port_on_another_host_is_shut(run):
    with socket.create_server(("127.0.0.2", port := free_port())) as real:
        code = f"s = create_server(('127.0.0.1', {port})); create_connection(('127.0.0.2', {port}))"
        assert "Error" in run(code, ports=(port,))
        assert not was_reached(real)


@pytest.mark.parametrize("family", ["AF_INET", "AF_INET6"])
def test_a_fixed_port_is_moved_and_nothing_listens_beyond_loopback(start, family):
    game, fixed = free_port(), free_port()
    code = f"""
        kept = [socket.socket({family}, kind) for kind in (1, 1, SOCK_DGRAM)]
        for each, port in zip(kept, ({game}, {fixed}, {fixed})):
            each.bind(('', port))
        kept[0].listen(); kept[1].listen()
        create_connection(('127.0.0.1', {fixed})).send(b'itself')
        print(kept[1].accept()[0].recv(9).decode()); input()
    """
    with start(code, lines := [], ports=(game,)) as child:
        assert first_line(lines, child) == "itself"
        bound = [each.laddr for each in child.process.net_connections() if not each.raddr]
        assert [each.ip.removeprefix("::ffff:") for each in bound] == ["127.0.0.1"] * 3
        socket.create_connection(("127.0.0.1", game)).close()
        for kind in (TCP, UDP):  # as the live server would, on its restart
            with socket.socket(type=kind) as live:
                live.bind(("127.0.0.1", fixed))


def test_listening_without_an_address_is_refused(run):
    assert "Permission denied" in run("socket.socket().listen()")


def test_its_processes_talk_to_each_other(run):
    code = """
        abstract = chr(0) + f'tickbench-test-{os.getpid()}'
        for address in (('127.0.0.1', 0), 'own.sock', abstract):
            family = AF_UNIX if isinstance(address, str) else AF_INET
            server = socket.socket(family); server.bind(address); server.listen()
            if not os.fork():
                socket.socket(family).connect(server.getsockname()); os._exit(0)
            assert os.wait()[1] == 0
        print('all')
    """
    assert run(code) == "all"


def test_it_signals_only_its_own_processes(run):
    with subprocess.Popen(["sleep", "60"], start_new_session=True) as live:
        try:
            for way in ("kill", "killpg"):
                assert "Permission denied" in run(f"os.{way}({live.pid}, signal.SIGTERM)")
            assert live.poll() is None
        finally:
            live.kill()
    assert run("own = subprocess.Popen(['sleep', '60']); own.kill(); print(own.wait())") == "-9"


def test_it_is_the_process_that_was_started_and_survives_pauses(start):
    code = """
        import select
        print(os.getpid())
        while not select.select([0], [], [], 0)[0]:
            socket.socket(type=SOCK_DGRAM).close(); create_server(('127.0.0.1', 0)).close()
            open('a', 'w'); os.rename('a', 'b'); os.chmod('b', 0o600)
    """
    with start(code, lines := []) as child:
        assert first_line(lines, child) == str(child.process.pid)
        for _ in range(50):
            child.set_paused(True)
            while child.process.status() not in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE):
                time.sleep(0.001)
            child.set_paused(False)
            time.sleep(0.002)
        child.send("stop")
        assert (child.exit_code(wait=30), lines[1:]) == (0, [])


def test_a_missing_program_raises_as_it_does_unconfined(tmp_path):
    options = {"folder": tmp_path, "log": tmp_path / "log", "notes": tmp_path / "notes"}
    with pytest.raises(FileNotFoundError, match="no-such-program"):
        ConfinedChild(["no-such-program"], **options, policy=Policy(write=()))


@pytest.mark.slow
def test_jcmd_attaches_and_leaves_nothing_in_tmp(java, tmp_path, inside):
    (inside / "Idle.java").write_text(
        "void main() throws Exception { java.net.NetworkInterface.getNetworkInterfaces();"
        ' IO.println("up"); System.in.read(); }'
    )
    command, lines = [java, "-XX:TieredStopAtLevel=1", "Idle.java"], []
    options = {"folder": inside, "log": tmp_path / "log", "notes": tmp_path / "notes"}
    with ConfinedChild(command, **options, on_line=lines.append, policy=Policy((inside,))) as jvm:
        assert first_line(lines, jvm) == "up"
        jcmd = [java.with_name("jcmd"), str(jvm.process.pid), "GC.class_histogram"]
        assert "java.lang.String" in subprocess.run(jcmd, capture_output=True, text=True).stdout
    assert not list(Path("/tmp").glob(f".java_pid{jvm.process.pid}*"))
    assert not (tmp_path / "notes").exists()
