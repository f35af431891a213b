"""A real Docker engine that belongs to one test run, and images made without a registry."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import docker
import pytest

from tickbench.system.child import Child

_START_SECONDS = 60
_OWN_NETWORK = ["--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
_UNUSED_JDK_FILES = re.compile(r"src\.zip|ct\.sym|classes_\w+\.jsa|awt|font|splash|sound")


@dataclass(frozen=True)
class Engine:
    environment: dict[str, str]
    client: docker.DockerClient
    pid: int
    folder: Path

    def import_java_image(self, java: Path) -> str:
        """Returns the name of an image that holds this JDK, with `java` on its PATH."""
        java = java.resolve()
        home = java.parents[1]
        files = [
            file
            for file in [java, *home.glob("lib/**/*"), *home.glob("conf/**/*")]
            if file.is_file() and not _UNUSED_JDK_FILES.search(file.name)
        ]
        binaries = [java, *(file for file in files if file.suffix == ".so")]
        linked = subprocess.run(["ldd", *binaries], capture_output=True, text=True).stdout
        libraries = map(os.path.normpath, re.findall(r"(/\S+) \(0x", linked))
        archive = self.folder / "image.tar"
        # Every file keeps its path, since the JDK finds its libraries relative to itself.
        with tarfile.open(archive, "w", dereference=True) as tar:
            for file in sorted({*map(str, files), *libraries}):
                tar.add(file)
            temporary = tarfile.TarInfo("tmp")
            temporary.type, temporary.mode = tarfile.DIRTYPE, 0o1777
            tar.addfile(temporary)
        # Real images have an entry point and a command of their own, which must not run.
        changes = [f"ENV PATH={java.parent}", 'ENTRYPOINT ["/absent"]', 'CMD ["unwanted"]']
        self.client.api.import_image_from_file(str(archive), "tickbench-java", "test", changes)
        archive.unlink()
        return "tickbench-java:test"


@contextlib.contextmanager
def docker_engine(folder: Path, *, own_network: bool = False) -> Iterator[Engine]:
    """It has no bridge, unless it has its `own_network`, which the tests cannot connect to."""
    dockerd = shutil.which("dockerd") or shutil.which("dockerd", path="/usr/sbin")
    if sys.platform != "linux" or not dockerd:
        pytest.skip("dockerd is not installed: see .ci/install-docker")
    if os.geteuid() != 0:
        pytest.skip("only root can start a Docker engine")
    if not own_network and Path("/sys/class/net/docker0").exists():
        pytest.skip("an engine without a bridge would delete docker0, which is another engine's")
    # Its mounts then vanish with it, however it ends.
    unshare = ["unshare", "--mount", *(_OWN_NETWORK if own_network else [])]
    if subprocess.run([*unshare, "true"]).returncode != 0:
        pytest.skip(f"this machine cannot run: {' '.join(unshare)}")

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "daemon.json").write_text("{}")
    log = folder / "dockerd.log"
    with contextlib.ExitStack() as stack:
        # A socket's path may have only about 100 characters.
        sockets = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dockerd-")))
        stack.callback(shutil.rmtree, folder / "data", ignore_errors=True)
        host = f"unix://{sockets}/docker.sock"
        options = [
            f"--host={host}",
            f"--config-file={folder / 'daemon.json'}",
            f"--data-root={folder / 'data'}",
            f"--exec-root={sockets}",
            f"--pidfile={folder / 'dockerd.pid'}",
            f"--containerd-namespace=tickbench-{uuid.uuid4().hex}",
            # Relative, so that containers stay within any limits set on the test run.
            "--cgroup-parent=.",
            "--exec-opt=native.cgroupdriver=cgroupfs",
            "--iptables=false",
            "--ip-forward=false",
            "--shutdown-timeout=2",
            *([] if own_network else ["--bridge=none"]),
        ]
        daemon = stack.enter_context(Child([*unshare, dockerd, *options], folder=folder, log=log))
        stack.callback(_stop, daemon)
        client = stack.enter_context(contextlib.closing(_connect(host, daemon, log)))
        yield Engine({"DOCKER_HOST": host}, client, daemon.process.pid, folder)


def _connect(host: str, daemon: Child, log: Path) -> docker.DockerClient:
    deadline = time.monotonic() + _START_SECONDS
    while daemon.exit_code(wait=0.1) is None and time.monotonic() < deadline:
        with contextlib.suppress(docker.errors.DockerException):
            return docker.DockerClient(host)
    pytest.fail(f"dockerd did not start:\n{log.read_text()[-3000:]}")


def _stop(daemon: Child) -> None:
    """Gently, so that it ends its containers: they are not its descendants."""
    if daemon.exit_code() is None:
        daemon.process.terminate()
        daemon.exit_code(wait=30)
