"""Containers on a real engine, which these tests start for themselves."""

import contextlib
import hashlib
import json
import os
import queue
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests.project import QUICK_JVM, QUICK_TOOL
from tests.stand_ins.docker_engine import docker_engine
from tickbench.base.errors import AttemptFailed, UserError
from tickbench.servers.running import is_listening
from tickbench.system.container import Container, ensure_image, shares_our_network

pytestmark = pytest.mark.slow

PROGRAM = """
import java.nio.file.*;
import java.util.*;

class Program {
    static volatile long turns;

    public static void main(String[] arguments) throws Exception {
        System.out.println("started");
        switch (arguments[0]) {
            case "spin" -> {
                for (int i = 0; i < 4; i++) new Thread(() -> { while (true) turns++; }).start();
            }
            case "hoard" -> {
                var kept = new ArrayList<byte[]>();
                while (true) kept.add(new byte[1 << 20]);
            }
            case "echo" -> {
                byte[] input = System.in.readAllBytes();
                System.out.write(input, 0, 1);
                System.out.flush();
                Thread.sleep(100);
                System.err.println(System.getenv("GREETING"));
                Thread.sleep(100);
                System.out.write(input, 1, input.length - 1);
                System.out.print("no line end");
                System.out.flush();
                Files.writeString(Path.of("written"), "");
                System.exit(3);
            }
            case "listen" -> {
                var loopback = java.net.InetAddress.getLoopbackAddress();
                int port = Integer.parseInt(arguments[1]);
                try (var _ = new java.net.ServerSocket(port, 1, loopback)) {
                    System.out.println("listening");
                    Thread.sleep(60_000);
                }
            }
            default -> Thread.sleep(60_000);
        }
    }
}
"""
OWNER = """
import sys, time
from pathlib import Path
from tickbench.system.container import Container

container = Container(
    ["java", "-cp", ".", "Program", "sleep"],
    folder=Path(), log=Path("log"), image=sys.argv[1], port=1, network="host",
)
print(container.id, flush=True)
time.sleep(60)
"""


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with docker_engine(tmp_path_factory.mktemp("engine")) as engine:
        yield engine


@pytest.fixture(scope="module")
def image(engine, java):
    return engine.import_java_image(java)


@pytest.fixture(scope="module")
def compiled(tmp_path_factory, java):
    folder = tmp_path_factory.mktemp("program")
    (folder / "Program.java").write_text(PROGRAM)
    subprocess.run([java.with_name("javac"), *QUICK_TOOL, "Program.java"], cwd=folder, check=True)
    return folder / "Program.class"


@pytest.fixture(autouse=True)
def only_our_engine(engine, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", engine.environment["DOCKER_HOST"])
    yield
    assert engine.client.containers.list(all=True) == []


@pytest.fixture
def lines():
    return queue.Queue()


@pytest.fixture
def start(image, compiled, lines, tmp_path):
    shutil.copy(compiled, tmp_path)
    defaults = {"image": image, "port": 1, "network": "host", "on_line": lines.put}

    def start(*arguments, **options):
        command = ["java", "-Xmx512m", "-cp", ".", *arguments]
        return Container(command, folder=tmp_path, log=tmp_path / "log", **defaults | options)

    return start


def read_until(lines, text):
    while text not in lines.get(timeout=30):
        pass


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def test_minestom_starts_answers_and_stops(start, lines, minestom_jar, tmp_path):
    port = free_port()
    shutil.copy(minestom_jar, tmp_path)
    (tmp_path / "server.properties").write_text(f"server-ip=127.0.0.1\nserver-port={port}\n")
    flags = [*QUICK_JVM, "-XX:StartFlightRecording=filename=ticks.jfr"]
    with start(*flags, "-jar", "server.jar", port=port, memory="1G") as server:
        read_until(lines, "Done (")
        assert is_listening(server, port)
        socket.create_connection(("127.0.0.1", port)).close()
        server.send("difficulty")
        read_until(lines, "The difficulty is")
        assert server.exit_code() is None
        server.send("stop")
        assert server.exit_code(wait=30) == 0
    assert (tmp_path / "ticks.jfr").stat().st_size > 0


def test_lines_are_whole_across_frames_and_streams(start, lines, tmp_path):
    long_line = "é" * 100_000
    with start("Program", "echo", environment={"GREETING": "hello"}) as program:
        program.send(long_line, "short")
        program.close_input()
        assert program.exit_code(wait=30) == 3
    expected = ["started", "hello", long_line, "short", "no line end"]
    assert list(lines.queue) == expected
    assert (tmp_path / "log").read_text(encoding="utf-8") == "\n".join(expected)


def test_files_belong_to_the_calling_user(start, tmp_path, monkeypatch):
    tmp_path.chmod(0o777)
    with monkeypatch.context() as patch:
        patch.setattr(os, "getuid", lambda: 1234)
        patch.setattr(os, "getgid", lambda: 5678)
        program = start("Program", "echo")
    with program:
        program.send("anything")
        program.close_input()
        program.exit_code(wait=30)
    written = (tmp_path / "written").stat()
    assert (written.st_uid, written.st_gid) == (1234, 5678)


@pytest.mark.parametrize("in_virtual_machine", [False, True])
def test_four_busy_threads_on_one_cpu_use_one_core(
    engine, start, lines, monkeypatch, in_virtual_machine
):
    if in_virtual_machine:
        monkeypatch.setattr("tickbench.system.container._visible_process", lambda inspected: None)
    cpu = max(os.sched_getaffinity(0))
    with start("Program", "spin", cpus=str(cpu)) as program:
        usage = program.usage()
        read_until(lines, "started")
        began = time.monotonic()
        before, _ = usage.read()
        time.sleep(2)
        after, resident = usage.read()
        assert 0 < (after - before) / (time.monotonic() - began) <= 1.02  # its one core
        assert 10 < resident < 200
        # On a busy machine it would get under one core even without the limit.
        init = psutil.Process(engine.client.api.inspect_container(program.id)["State"]["Pid"])
        assert [java.cpu_affinity() for java in init.children()] == [[cpu]]
    assert usage.read() == (after, 0)


def test_polling_asks_the_engine_nothing(start, monkeypatch):
    with start("Program", "sleep") as program, monkeypatch.context() as patch:
        patch.setattr("docker.APIClient.send", lambda *_, **__: pytest.fail("an API call"))
        assert program.exit_code() is None
        assert program.usage().read()[1] > 0


def test_a_kill_by_the_memory_limit_says_so(start):
    with (
        start("Program", "hoard", memory="96M") as program,
        pytest.raises(AttemptFailed, match="memory limit of 96M"),
    ):
        program.exit_code(wait=30)


def test_only_its_own_container_goes_when_the_owner_is_killed(engine, image, start, tmp_path):
    def running():
        return {container["Id"] for container in engine.client.api.containers(all=True)}

    command = [sys.executable, "-c", OWNER, image]
    with (
        start("Program", "sleep") as other,
        subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as owner,
    ):
        owned = owner.stdout.readline().strip()
        before = running()
        owner.kill()
        deadline = time.monotonic() + 20
        while owned in running() and time.monotonic() < deadline:
            time.sleep(0.1)
        assert (before, running()) == ({other.id, owned}, {other.id})


@pytest.fixture(scope="module")
def apart(java, tmp_path_factory):
    """An engine with a network of its own, as a rootless one has, and its image."""
    with docker_engine(tmp_path_factory.mktemp("apart"), own_network=True) as engine:
        yield engine, engine.import_java_image(java)


def test_a_bridge_publishes_on_loopback_only(start, apart, monkeypatch):
    bridged, image = apart
    monkeypatch.setenv("DOCKER_HOST", bridged.environment["DOCKER_HOST"])
    with start("Program", "sleep", image=image, network="bridge", port=25565) as program:
        published = bridged.client.containers.get(program.id).ports
        sockets = Path(f"/proc/{bridged.pid}/net/tcp").read_text().splitlines()[1:]
    assert published == {"25565/tcp": [{"HostIp": "127.0.0.1", "HostPort": "25565"}]}
    assert [line.split()[1] for line in sockets] == [f"0100007F:{25565:04X}"]
    assert str(bridged.folder) not in Path("/proc/mounts").read_text()


def test_a_host_network_that_is_not_ours_is_named(start, apart, lines, monkeypatch):
    engine, image = apart
    monkeypatch.setenv("DOCKER_HOST", engine.environment["DOCKER_HOST"])
    monkeypatch.setattr("tickbench.system.container._SECONDS_TO_FORWARD", 0.2)
    with socket.socket() as held:  # so that nothing else on this side answers there
        held.bind(("127.0.0.1", 0))
        port = held.getsockname()[1]
        with start("Program", "listen", str(port), image=image, port=port) as program:
            read_until(lines, "listening")
            with pytest.raises(AttemptFailed, match=rf"at 127\.0\.0\.1:{port}.*network: bridge"):
                is_listening(program, port)


def test_a_plain_engine_on_linux_shares_our_network():
    assert shares_our_network()


def test_the_engine_of_the_current_context_is_used(engine, start, tmp_path, monkeypatch):
    """Docker Desktop and rootless Docker announce their sockets in this way."""
    meta = tmp_path / "docker/contexts/meta" / hashlib.sha256(b"mine").hexdigest()
    meta.mkdir(parents=True)
    endpoint = {"Host": engine.environment["DOCKER_HOST"], "SkipTLSVerify": False}
    context = {"Name": "mine", "Metadata": {}, "Endpoints": {"docker": endpoint}}
    (meta / "meta.json").write_text(json.dumps(context))
    (tmp_path / "docker/config.json").write_text('{"currentContext": "mine"}')
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path / "docker"))
    monkeypatch.delenv("DOCKER_HOST")
    monkeypatch.delenv("DOCKER_CONTEXT", raising=False)
    # If the context is ignored, the machine's own engine must not be asked instead.
    for module in ("docker.utils.utils", "docker.context.config"):
        monkeypatch.setattr(f"{module}.DEFAULT_UNIX_SOCKET", f"http+unix://{tmp_path}/absent")
    with start("Program", "sleep") as program:
        assert [each.id for each in engine.client.containers.list()] == [program.id]


def test_a_container_that_cannot_start_is_removed(start, monkeypatch):
    monkeypatch.setattr("tickbench.system.container.WORKING_FOLDER", "/proc/no-place-to-mount")
    with pytest.raises(AttemptFailed, match=r"no container started: .*no-place-to-mount"):
        start("Program", "sleep")


def test_an_image_that_is_present_gives_its_id(engine, image):
    assert ensure_image(image, cpus="0", memory="1G") == engine.client.images.get(image).id


def test_an_image_that_cannot_be_pulled(engine):
    with pytest.raises(UserError, match=r"cannot get the image .*/absent.*connection refused"):
        ensure_image(f"127.0.0.1:{free_port()}/absent")


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        ({"cpus": f"0-{os.cpu_count()}"}, "CPUs are not available"),
        ({"memory": "1K"}, "Minimum memory limit"),
        ({"memory": "plenty"}, "plenty"),
    ],
)
def test_impossible_limits_are_refused(image, start, limits, cause):
    with pytest.raises(UserError, match=cause):
        ensure_image(image, **limits)
    with pytest.raises(UserError, match=cause):
        start("Program", "sleep", **limits)


def test_no_engine(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent")
    with pytest.raises(UserError, match=r"No Docker engine answers at .*absent"):
        ensure_image("any")


def test_no_permission(image):
    with contextlib.ExitStack() as stack:
        stack.callback(os.seteuid, 0)
        os.seteuid(1234)
        with pytest.raises(UserError, match="no permission"):
            ensure_image(image)


def test_no_sdk(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(UserError, match="pip install"):
        patch.setitem(sys.modules, "docker", None)
        ensure_image("any")
