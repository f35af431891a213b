"""A program in a Docker container that we start, talk to in lines, and never leave behind."""

import contextlib
import json
import os
import queue
import socket
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import psutil

from tickbench.base.errors import AttemptFailed, UserError
from tickbench.base.terminal import remark
from tickbench.system.child import Meter, Recorder, tell_reaper
from tickbench.system.reaper import remove_container
from tickbench.system.usage import Usage

if TYPE_CHECKING:
    from docker import APIClient

WORKING_FOLDER = "/server"
"""Where `folder` is, as the program sees it."""
_ENGINE_VARIABLES = ("DOCKER_HOST", "DOCKER_CERT_PATH", "DOCKER_TLS_VERIFY", "DOCKER_CONTEXT")
_KILLED = 128 + 9
_SECONDS_FOR_INIT_TO_FORK = 2
_SECONDS_TO_FORWARD = 5  # Docker Desktop forwards a port only once it has noticed it


def ensure_image(image: str, *, cpus: str | None = None, memory: str | None = None) -> str:
    """Pulls it if absent and returns its id. Fails if the engine cannot impose the limits."""
    api: Any = _connect()  # the SDK's calls on images have no types
    with api, _failing_as(UserError, f"Docker cannot get the image '{image}'"):
        from docker.errors import DockerException, ImageNotFound

        try:
            image_id: str = api.inspect_image(image)["Id"]
        except ImageNotFound:
            remark(f"Pulling {image}")
            for event in api.pull(image, stream=True, decode=True):
                if "error" in event:
                    raise DockerException(event["error"]) from None
            image_id = api.inspect_image(image)["Id"]
        if cpus or memory:
            # Only the engine knows its CPUs, which may be a virtual machine's. Nothing is started.
            with _created(api, image_id, ["true"], cpus, memory, host_options={}):
                pass
        return image_id


def shares_our_network() -> bool:
    """Whether the engine's network `host` is this machine's, as far as the engine tells."""
    if sys.platform != "linux":
        return False
    with _connect() as api, _failing_as(UserError, "Docker does not describe its engine"):
        info = api.info()
    return not (_is_rootless(info) or info["OperatingSystem"].startswith("Docker Desktop"))


class Container:
    """Its output goes whole to `log`, and line by line to `on_line`, on another thread.

    On a bridge the program must listen on all of the container's addresses, and `port` is
    published on loopback. On the host's network it must itself listen on loopback only.
    Each of `mounts` is a further folder, which it finds under the same path, less any drive.
    """

    def __init__(
        self,
        command: Sequence[str | Path],
        *,
        folder: Path,
        log: Path,
        environment: Mapping[str, str] | None = None,
        on_line: Callable[[str], None] = lambda line: None,
        image: str,
        cpus: str | None = None,
        memory: str | None = None,
        port: int = 0,
        network: str,
        mounts: Iterable[Path] = (),
        hostname: str | None = None,
        hosts: Mapping[str, str] | None = None,
    ) -> None:
        self._memory = memory
        self._port, self._network = port, network
        self._recorder = Recorder(log, on_line)
        self._outbox: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._ended = threading.Event()
        self._outcome: int | AttemptFailed = AttemptFailed("the container's output was not read")
        self._api = api = _connect()
        published = {port: ("127.0.0.1", port)} if network == "bridge" else {}
        sources = {each.as_posix().removeprefix(each.drive): each for each in mounts}
        sources[WORKING_FOLDER] = folder.resolve()
        with contextlib.ExitStack() as stack, _failing_as(AttemptFailed, "no container started"):
            stack.enter_context(api)
            created = _created(
                api,
                image,
                command,
                cpus,
                memory,
                host_options={
                    "init": True,
                    "mounts": [
                        {"Type": "bind", "Source": str(source), "Target": target}
                        for target, source in sources.items()
                    ],
                    "extra_hosts": hosts and dict(hosts),
                    "network_mode": network,
                    "port_bindings": published,
                    "log_config": {"type": "none"},
                },
                environment=dict(environment or {}),
                healthcheck={"test": ["NONE"]},  # an image's own would count as the server's work
                hostname=hostname,
                ports=list(published),
                stdin_open=True,
                user=_owner_of_our_files(api),
                working_dir=WORKING_FOLDER,
            )
            self.id = stack.enter_context(created)
            # Attached before the start, so that no output is missed.
            streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
            attached: Any = api.attach_socket(self.id, params=streams)
            # The SDK wraps Unix and TCP sockets for reading only.
            self._socket = getattr(attached, "_sock", attached)
            stack.callback(self._socket.close)
            stack.callback(attached.close)
            self._socket.settimeout(None)
            api.start(self.id)
            self._init = _visible_process(api.inspect_container(self.id))
            self._clean_up = stack.pop_all()
        threading.Thread(target=self._read, daemon=True).start()
        # A hung program stops reading, and a full socket would then hang us too.
        threading.Thread(target=self._write, daemon=True).start()

    def send(self, *lines: str) -> None:
        self._outbox.put("".join(f"{line}\n" for line in lines))

    def close_input(self) -> None:
        self._outbox.put(None)

    def exit_code(self, wait: float | None = 0) -> int | None:
        """The exit code. Raises AttemptFailed if the memory limit ended it, or Docker was lost."""
        self._recorder.check()
        has_ended = self._ended.wait(wait)
        self._recorder.check()
        if not has_ended:
            return None
        if isinstance(self._outcome, AttemptFailed):
            raise self._outcome
        return self._outcome

    def ask_to_exit(self, seconds: float) -> None:
        """Sends SIGTERM, which the container's init passes on. Leaving the context kills it."""
        from docker.errors import DockerException

        with contextlib.suppress(DockerException, OSError):  # it has just ended
            self._api.kill(self.id, "SIGTERM")
        self._ended.wait(seconds)

    def usage(self) -> Meter:
        """A meter that reads as for a local process where it can,
        so that the two are comparable."""
        if not self._init:
            return _EngineUsage(self._api, self.id)
        # Usage looks for descendants only now and then, and would miss the first seconds.
        deadline = time.monotonic() + _SECONDS_FOR_INIT_TO_FORK
        with contextlib.suppress(psutil.Error):
            while not self._init.children() and time.monotonic() < deadline:
                time.sleep(0.01)
        return Usage(self._init, tree=True)

    def check_reachable(self) -> None:
        """Fails unless the listening program can be reached: `host` may not be our network."""
        deadline = time.monotonic() + _SECONDS_TO_FORWARD
        while self._network == "host" and not _accepts(self._port) and self.exit_code(0.1) is None:
            if time.monotonic() > deadline:
                raise AttemptFailed(
                    f"the server is ready, but cannot be reached at 127.0.0.1:{self._port}: this "
                    "engine's network 'host' is not this machine's. That is so in rootless Docker "
                    "before 29.5, and in Docker Desktop until you enable host networking. Change "
                    "that, or set 'docker.network: bridge' if the server is not minestom"
                )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        from docker.errors import DockerException

        with self._clean_up:
            if not self._ended.is_set():
                with contextlib.suppress(DockerException, OSError):
                    self._api.kill(self.id)
            self.close_input()
            self._ended.wait(timeout=10)
        self._recorder.check_at_exit(any(exception))

    def _read(self) -> None:
        from docker.utils.socket import frames_iter

        try:
            with _failing_as(AttemptFailed, "contact with the container was lost"):
                frames = frames_iter(self._socket, tty=False)  # type: ignore[no-untyped-call]
                self._recorder.record(_whole_lines(frames))
                self._outcome = self._wait_for_code()
        except AttemptFailed as failure:
            self._outcome = failure
        finally:
            self._ended.set()

    def _wait_for_code(self) -> int:
        code: int = self._api.wait(self.id)["StatusCode"]
        limit = f"memory limit of {self._memory}" if self._memory else "engine's lack of memory"
        advice = "The JVM needs room beyond its heap: allow more memory, or a smaller heap."
        if code != 0 and self._api.inspect_container(self.id)["State"]["OOMKilled"]:
            raise AttemptFailed(f"the container was killed by the {limit}. {advice}")
        # The engine can miss the kernel's notice when the container ends at once.
        if code == _KILLED and self._memory:
            raise AttemptFailed(f"the container was killed, probably by the {limit}. {advice}")
        return code

    def _write(self) -> None:
        # A named pipe's errors are no OSErrors. Whatever broke the connection, the reader tells.
        with contextlib.suppress(Exception):
            for text in iter(self._outbox.get, None):
                self._socket.sendall(text.encode())
            if isinstance(self._socket, socket.socket):
                self._socket.shutdown(socket.SHUT_WR)
            else:
                self._socket.send(b"")  # a named pipe's way to close one direction


class _EngineUsage:
    """Usage as Docker reports it, for containers in a virtual machine such as Docker Desktop's."""

    def __init__(self, api: "APIClient", container_id: str) -> None:
        self._api = api
        self._id = container_id
        self._cpu_seconds = 0.0

    def read(self) -> tuple[float, float]:
        from docker.errors import DockerException

        # An ended container has empty figures, or none.
        with contextlib.suppress(DockerException, OSError, KeyError):
            stats: Any = self._api.stats(self._id, stream=False, one_shot=True)
            nanoseconds = stats["cpu_stats"]["cpu_usage"]["total_usage"]
            self._cpu_seconds = max(self._cpu_seconds, nanoseconds / 1e9)
            # Its `usage` would count the page cache. The names are cgroup v2's, then v1's.
            memory = stats["memory_stats"]["stats"]
            resident = ("anon", "file_mapped") if "anon" in memory else ("rss", "mapped_file")
            return self._cpu_seconds, sum(memory[key] for key in resident) / 2**20
        return self._cpu_seconds, 0.0


def _connect() -> "APIClient":
    try:
        import docker
    except ImportError:
        raise UserError(
            "runtime: docker needs the Docker SDK. "
            f'Install it with: "{sys.executable}" -m pip install "docker>=7.2"'
        ) from None
    try:
        return docker.from_env().api
    except docker.errors.DockerException as error:
        address = os.environ.get("DOCKER_HOST") or "the address of Docker's current context"
        if "Permission denied" in str(error) or "Access is denied" in str(error):
            raise UserError(
                f"You have no permission to use the Docker engine at {address}. "
                "Join the group 'docker' (on Windows, 'docker-users') and log in again."
            ) from None
        raise UserError(
            f"No Docker engine answers at {address}. Start it, or set DOCKER_HOST. {error}"
        ) from None


@contextlib.contextmanager
def _failing_as(kind: type[Exception], what: str) -> Iterator[None]:
    from docker.errors import DockerException

    try:
        yield
    except (DockerException, OSError) as error:
        raise kind(f"{what}: {getattr(error, 'explanation', None) or error}") from None


@contextlib.contextmanager
def _created(
    api: "APIClient",
    image: str,
    command: Sequence[str | Path],
    cpus: str | None,
    memory: str | None,
    host_options: Mapping[str, Any],
    **options: Any,
) -> Iterator[str]:
    """Yields the id of a container that is removed afterwards, even if we are killed."""
    with _failing_as(UserError, "Docker refused the container"):
        # The swap limit counts memory too, so an equal one allows no swap.
        host_config = api.create_host_config(
            cpuset_cpus=cpus, mem_limit=memory, memswap_limit=memory, **host_options
        )
        created = api.create_container(
            image,
            entrypoint=[str(word) for word in command],
            host_config=host_config,
            use_config_proxy=False,
            **options,
        )
    container_id = created["Id"]
    engine_variables = {name: os.environ.get(name, "") for name in _ENGINE_VARIABLES}
    tell_reaper("watch-container", f"{container_id} {json.dumps(engine_variables)}")
    try:
        # An engine drops a limit that its kernel cannot impose, with only a warning.
        imposed = api.inspect_container(container_id)["HostConfig"]
        if (cpus and not imposed["CpusetCpus"]) or (memory and not imposed["Memory"]):
            raise UserError(f"Docker cannot impose the limits: {' '.join(created['Warnings'])}")
        yield container_id
    finally:
        remove_container(container_id, engine_variables)
        tell_reaper("forget", container_id)


def _accepts(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(1)
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _is_rootless(info: Mapping[str, Any]) -> bool:
    return "name=rootless" in (info.get("SecurityOptions") or [])


def _owner_of_our_files(api: "APIClient") -> str:
    """Who the calling user is inside a container."""
    if sys.platform == "win32" or _is_rootless(api.info()):
        return "0:0"
    return f"{os.getuid()}:{os.getgid()}"


def _visible_process(inspected: Mapping[str, Any]) -> psutil.Process | None:
    """The container's first process, unless its number is another machine's or namespace's."""
    pid = inspected["State"]["Pid"]
    with contextlib.suppress(OSError, psutil.Error):
        if inspected["Id"] in Path(f"/proc/{pid}/cgroup").read_text(encoding="utf-8"):
            return psutil.Process(pid)
    return None


def _whole_lines(frames: Iterable[tuple[int, bytes]]) -> Iterator[bytes]:
    """Joins Docker's frames into lines. Those of stdout and stderr come mixed."""
    unfinished: defaultdict[int, bytes] = defaultdict(bytes)
    for stream, data in frames:
        *lines, unfinished[stream] = (unfinished[stream] + data).split(b"\n")
        yield from (line + b"\n" for line in lines)
    yield from filter(None, unfinished.values())
