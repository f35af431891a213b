"""What ssh runs on the bots' machine. It is sent as text, and imports nothing of tickbench.

Its first line of input is the light client's code. Whatever happens, it leaves nothing behind.
"""

import base64
import contextlib
import importlib.util
import io
import os
import queue
import runpy
import signal
import sys
import tempfile
import threading
import zipfile
from pathlib import Path

_PATIENCE_SECONDS = 20


def _relay_orders() -> None:
    """Passes orders on to the bots, and ends them on silence: a cut link closes nothing here."""
    link, (reading, writing) = os.dup(0), os.pipe()
    os.dup2(reading, 0)
    backlog: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        while data := os.read(link, 2**16):
            signal.alarm(_PATIENCE_SECONDS)
            backlog.put(data)
        backlog.put(b"")

    def pass_on() -> None:
        with os.fdopen(writing, "wb") as orders:
            for data in iter(backlog.get, b""):
                orders.write(data)
                orders.flush()

    for work in (listen, pass_on):
        threading.Thread(target=work, daemon=True).start()


def _run() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this is not the Python that we installed in)
        sys.exit("Error: the bots' machine needs Python 3.11 or later")
    if not importlib.util.find_spec("llvmlite"):
        sys.exit("Error: the bots' Python lacks llvmlite. There, run: pip install llvmlite")
    code = io.BytesIO(base64.b64decode(io.FileIO(0, closefd=False).readline()))
    _relay_orders()
    with tempfile.TemporaryDirectory(prefix="tickbench-") as folder:
        zipfile.ZipFile(code).extractall(folder)
        os.chdir(folder)
        sys.path.insert(0, folder)
        runpy.run_module("tickbench.bots.light", run_name="__main__")


def _main() -> object:
    for each in (signal.SIGALRM, signal.SIGHUP, signal.SIGTERM):
        signal.signal(each, lambda *_: sys.exit(1))
    signal.alarm(_PATIENCE_SECONDS)
    try:
        _run()
    except SystemExit as ending:
        return ending.code
    finally:
        with contextlib.suppress(OSError):
            Path(sys.argv[sys.argv.index("--tunnel") + 1]).unlink()
    return 0


if __name__ == "__main__":
    if isinstance(outcome := _main(), str):
        print(outcome, flush=True)
    elif not outcome:
        sys.stdout.flush()
    os._exit(bool(outcome))  # at a usual exit it would wait to write to a dead link
