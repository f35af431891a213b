"""A process that we start, talk to in lines, and never leave behind."""

import contextlib
import errno
import functools
import os
import queue
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any, Protocol, Self

import psutil

from tickbench.base.errors import UserError
from tickbench.system.environment import inherited_environment
from tickbench.system.reaper import kill_marked, kill_tree, marked, new_mark, signature
from tickbench.system.usage import Usage

# Out of reach of the terminal's Ctrl-C, which would otherwise look like a crash of the server.
_OWN_GROUP: dict[str, Any]
if sys.platform == "win32":
    _OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _OWN_GROUP = {"start_new_session": True}
_STARTING_REAPER = threading.Lock()
_LOG_LINES_SHOWN = 20
_FULL_DISK = re.compile(
    "no space left on device|dis[ck] quota exceeded|not enough space on the disk", re.IGNORECASE
)


class Meter(Protocol):
    def read(self) -> tuple[float, float]:
        """CPU seconds so far, and resident MiB."""


class Process(Protocol):
    """A program that runs here or in a container. Leaving the context ends it."""

    def send(self, *lines: str) -> None:
        """Sends lines to its input, and never blocks."""

    def close_input(self) -> None: ...

    def exit_code(self, wait: float | None = 0) -> int | None:
        """The exit code, or None while it runs. Once there is one, all its output has been read.

        Raises the OSError with which writing its log failed, even while it runs.
        """

    def usage(self) -> Meter:
        """A meter of the program and all that it starts."""

    def __enter__(self) -> Self: ...

    def __exit__(self, *exception: object) -> None: ...


@functools.cache
def _reaper() -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "tickbench.system.reaper"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, **_OWN_GROUP)


def tell_reaper(action: str, subject: int | str) -> None:
    with _STARTING_REAPER:
        pipe = _reaper().stdin
    assert pipe
    with contextlib.suppress(BrokenPipeError):
        pipe.write(f"{action} {subject}\n".encode())


def line_about_full_disk(lines: Iterable[str]) -> str | None:
    return next(filter(_FULL_DISK.search, lines), None)


class Recorder:
    """Copies a program's output to its log.
    It reads on if that fails, or the program would hang."""

    def __init__(self, log: Path, on_line: Callable[[str], None]) -> None:
        self._log = log
        self._on_line = on_line
        self._failure: OSError | None = None
        self._was_raised = False

    def record(self, lines: Iterable[bytes]) -> None:
        file = None
        with self._noting_failure():
            file = self._log.open("ab", buffering=0)
        try:
            for line in lines:
                if file and not self._failure:
                    with self._noting_failure():
                        rest = line
                        while rest:  # the write that fills a disk is short, and raises nothing
                            rest = rest[file.write(rest) :]
                self._on_line(line.decode(errors="replace").rstrip("\r\n"))
        finally:
            if file:
                with self._noting_failure():
                    file.close()

    def check(self) -> None:
        """Raises the reading thread's failure on the calling thread."""
        if self._failure:
            self._was_raised = True
            raise self._failure

    def check_at_exit(self, is_failing: bool) -> None:
        """Raises if the log was cut, unless another exception is under way."""
        if not (is_failing or self._was_raised):
            self.check()

    @contextlib.contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._failure = self._failure or OSError(error.errno, error.strerror, str(self._log))


class Child:
    """A local process. Its output goes to `log`, and by lines to `on_line` on another thread."""

    def __init__(
        self,
        command: Sequence[str | Path],
        *,
        folder: Path,
        log: Path,
        environment: Mapping[str, str] | None = None,
        on_line: Callable[[str], None] = lambda line: None,
    ) -> None:
        self._mark = new_mark()
        tell_reaper("watch-mark", self._mark)
        self._popen = subprocess.Popen(
            command,
            cwd=folder,
            env=inherited_environment() | dict(environment or {}) | {self._mark: signature()},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            **_OWN_GROUP,
        )
        tell_reaper("watch", self._popen.pid)
        self.process = psutil.Process(self._popen.pid)
        self._outbox: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._recorder = Recorder(log, on_line)
        self._reader = threading.Thread(target=self._read, args=(self._popen.stdout,), daemon=True)
        self._reader.start()
        # A hung process stops reading, and a full pipe would then hang us too.
        threading.Thread(target=self._write, args=(self._popen.stdin,), daemon=True).start()

    def send(self, *lines: str) -> None:
        self._outbox.put("".join(f"{line}\n" for line in lines))

    def close_input(self) -> None:
        self._outbox.put(None)

    def exit_code(self, wait: float | None = 0) -> int | None:
        self._recorder.check()
        code = self._wait(wait)
        self._recorder.check()
        return code

    def ask_to_exit(self, seconds: float) -> None:
        """Signals it and all that it started to exit. Leaving the context kills what remains."""
        descendants = set(marked(self._mark)) - {self.process}
        with contextlib.suppress(psutil.Error):
            descendants.update(self.process.children(recursive=True))
        for member in [*descendants, self.process]:
            with contextlib.suppress(psutil.Error):
                member.terminate()
        if self._wait(seconds) is not None:
            psutil.wait_procs(descendants, seconds)  # a start script ends before its server

    def set_paused(self, is_paused: bool) -> None:
        """Pauses or resumes its whole process group. A paused process can still be killed."""
        if sys.platform != "win32" and self._popen.poll() is None:
            os.killpg(self._popen.pid, signal.SIGSTOP if is_paused else signal.SIGCONT)

    def usage(self) -> Usage:
        return Usage(self.process, tree=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        kill_tree(self.process)
        kill_marked(self._mark)
        self.close_input()
        self._wait(None)
        tell_reaper("forget", self._popen.pid)
        tell_reaper("forget", self._mark)
        self._recorder.check_at_exit(any(exception))

    def _wait(self, seconds: float | None) -> int | None:
        try:
            code = self._popen.wait(seconds)
        except subprocess.TimeoutExpired:
            return None
        self._reader.join(timeout=5)
        return code

    def _read(self, output: IO[bytes]) -> None:
        with output:
            self._recorder.record(output)

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            for text in iter(self._outbox.get, None):
                pipe.write(text.encode())
                pipe.flush()


def run_to_end(
    command: Sequence[str | Path],
    *,
    folder: Path,
    log: Path,
    environment: Mapping[str, str] | None = None,
) -> list[str]:
    """Runs a tool and returns its output. A failure shows the end of it, or is a full disk."""
    lines: list[str] = []
    with Child(
        command, folder=folder, log=log, environment=environment, on_line=lines.append
    ) as child:
        child.close_input()
        code = child.exit_code(wait=None)
    if code != 0:
        if line := line_about_full_disk(lines):
            raise OSError(errno.ENOSPC, line.strip(), str(folder))
        ending = "\n".join(lines[-_LOG_LINES_SHOWN:])
        raise UserError(f"{Path(command[0]).name} exited with {code}. The end of {log}:\n{ending}")
    return lines
