"""Runs the real commands as forks of a process that has imported their libraries already.

Imports are nine tenths of a short Snakemake run. Each fork is a process of its own, with its own
folder and environment, and its jobs start cold.
"""

import functools
import gc
import importlib
import json
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

_PRELOADED = ("snakemake.cli", "snakemake.report.html_reporter", "tickbench.workflow.pipeline")


def run(command, folder, environment):
    """The exit code and all that was printed."""
    with tempfile.NamedTemporaryFile() as output:
        request = [list(map(str, command)), str(folder), environment, output.name]
        try:
            print(json.dumps(request), file=_parent().stdin, flush=True)
            return int(_parent().stdout.readline()), output.read().decode()
        except BaseException:  # such as the time limit: its answer would reach the next test
            _parent().kill()
            _parent.cache_clear()
            raise


@functools.cache
def _parent():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-P", __file__], cwd=Path(__file__).parent, **pipes)


def _serve():
    for name in _PRELOADED:
        importlib.import_module(name)
    gc.freeze()
    for request in sys.stdin:
        if not (fork := os.fork()):
            return _become(*json.loads(request))
        print(os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]), flush=True)
    return None


def _become(command, folder, environment, output):
    os.setsid()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(output, os.O_WRONLY | os.O_APPEND), 1)
    os.dup2(1, 2)
    sys.argv = command
    runpy.run_path(command[0], run_name="__main__")


if __name__ == "__main__":
    _serve()
