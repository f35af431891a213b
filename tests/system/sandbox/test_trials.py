"""A real trial of a plugin that reaches for all that its live server has, here and in Docker."""

import contextlib
import re
import socket
import sys
import tempfile
import threading

import pytest

from tests.in_process import run_jobs
from tests.project import load, quick
from tests.stand_ins.addons import write_files
from tests.stand_ins.docker_engine import docker_engine
from tests.stand_ins.plugins import Plugin, write_plugins
from tests.system.sandbox.test_confined import state_of, was_reached

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")]


def answer_once(database):
    with contextlib.suppress(OSError), database.accept()[0] as client:
        client.sendall(b"got " + client.makefile("rb").read())


@pytest.mark.parametrize("runtime", ["local", "docker"])
def test_it_is_measured_and_reaches_only_what_is_opened(project, java, tmp_path, runtime):
    outside = write_files(tmp_path / "outside", {"ledger": "real", "gc.log": "real"})
    opened = write_files(tmp_path / "opened", {"export": ""})
    with contextlib.ExitStack() as stack:
        real, test, web_map = (
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)
        )
        metrics = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        metrics.bind(("127.0.0.1", 0))
        local = stack.enter_context(socket.socket(socket.AF_UNIX))
        local.bind(f"{stack.enter_context(tempfile.TemporaryDirectory())}/db.sock")
        local.listen()
        threading.Thread(target=answer_once, args=(test,), daemon=True).start()
        steps = {
            "real": ("ask", f"127.0.0.1:{real.getsockname()[1]}"),
            "test": ("ask", test_address := f"localhost:{test.getsockname()[1]}"),
            "metrics": ("udp", metrics.getsockname()[1]),
            "local": ("unix", local.getsockname()),
            "ledger": ("write", outside / "ledger"),
            "backup": ("child", outside / "backup"),
            "export": ("write", opened / "export"),
            "library": ("temporary", "native"),
            "jna": ("cache", "XDG_CACHE_HOME"),
            "map": ("serve", web_map.getsockname()[1]),
        }
        text = "".join(f"{name}\t{action}\t{what}\n" for name, (action, what) in steps.items())
        smp = write_plugins(tmp_path / "smp", {"Shop": Plugin("ReachesOut")})
        write_files(smp, {"plugins/steps.txt": text})
        server = quick("minestom", f"-Xlog:gc:{outside}/gc.log") | {
            "from": str(smp),
            "sandbox": {"connect": [test_address], "write": [str(opened)]},
        }
        if runtime == "docker":
            engine = stack.enter_context(docker_engine(tmp_path / "engine"))
            project.environment |= engine.environment
            server |= {"runtime": "docker", "docker": {"image": engine.import_java_image(java)}}
        project.configure(load("e", ["s"], client="light"), servers={"s": server})
        before = state_of(outside)
        run_jobs(project)
        assert not any(map(was_reached, (real, metrics, local, web_map)))
        assert runtime == "local" or engine.client.containers.list(all=True) == []

    (row,), (attempt,) = project.table(), project.attempts()
    assert (row["status"], row["reason"]) == ("ok", "")
    assert float(row["mspt_mean"]) > 0
    assert state_of(outside) == before
    assert (opened / "export").read_text() == "trial"
    assert "Using Serial" in (attempt / "jvm-gc.log").read_text()
    said = dict(re.findall(r"\[Shop] (\w+) -> (.*)", (attempt / "console.log").read_text()))
    assert said.keys() == steps.keys()
    assert said["test"] == "got DELETE"
    assert [said[name] for name in ("library", "jna", "map")] == ["done"] * 3
    assert "the sandbox shut out Shop (a connection" in row["warnings"]
