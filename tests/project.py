"""A user's folder, driven through the real commands."""

import contextlib
import csv
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import psutil
import yaml

from tests import warm
from tickbench.base import paths

BIN = Path(sys.executable).parent
SMALL_LOAD = {
    "groups": 1,
    "bots_per_group": 1,
    "mobs": 10,
    "pen_size": 8,
    "view_distance": 2,
    "warmup_ticks": 0,
    "window_seconds": 1,
}
# These more than halve the CPU time that a JVM needs to start.
QUICK_JVM = [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
]
QUICK_TOOL = [f"-J{flag}" for flag in QUICK_JVM]  # as javac and its kin take them
_ALL_OUTPUT = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}


def quick(server_type="minestom", *flags, **settings):
    """The settings of a JVM server that starts cheaply."""
    return {"type": server_type, "heap": "512M", "jvm": [*QUICK_JVM, *flags]} | settings


def load(name, servers, matrix=None, repeats=1, **params):
    return {
        "name": name,
        "kind": "load",
        "servers": servers,
        "repeats": repeats,
        "params": {key: v for key, v in (SMALL_LOAD | params).items() if key not in (matrix or {})},
        "matrix": matrix or {},
    }


def wait_for(condition, workflow=None, seconds=900):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert not workflow or workflow.poll() is None, workflow.communicate()[0]
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


def run_to_end(command, folder, environment=os.environ):
    """The exit code of one of our Python commands, and all that it printed."""
    if sys.platform == "linux":
        return warm.run(command, folder, dict(environment))
    done = subprocess.run(command, cwd=folder, env=environment, **_ALL_OUTPUT)
    return done.returncode, done.stdout


def _command(program, *arguments):
    snakefile = ["-s", paths.WORKFLOW / "Snakefile"] if program == "snakemake" else []
    return [BIN / program, *snakefile, *arguments]


class Project:
    def __init__(self, parent, **environment):
        self.folder = parent / "my bénch"
        self.folder.mkdir(parents=True)
        self.environment = os.environ | environment

    def configure(self, *experiments, **keys):
        limits = {"quiet": 0} | keys.pop("limits", {})
        config = {"limits": limits, "experiments": list(experiments), **keys}
        (self.folder / "config").mkdir(exist_ok=True)
        (self.folder / paths.OWN_CONFIG).write_text(yaml.safe_dump(config), encoding="utf-8")

    def start(self, program, *arguments):
        return subprocess.Popen(
            _command(program, *arguments),
            cwd=self.folder,
            env=self.environment,
            start_new_session=True,
            **_ALL_OUTPUT,
        )

    def call(self, program, *arguments, code=0):
        ended, output = run_to_end(_command(program, *arguments), self.folder, self.environment)
        assert ended == code, output
        assert "Traceback" not in output, output
        return output

    def run(self, *arguments, code=0):
        return self.call("snakemake", "-j1", "results/SUMMARY.md", *arguments, code=code)

    def pending(self):
        return set(re.findall(r"wildcards: trial=(\S+)", self.run("-n")))

    def table(self, name="trials"):
        with (self.folder / paths.TABLES / f"{name}.csv").open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def by(self, column, name="trials"):
        return {row[column]: row for row in self.table(name)}

    @property
    def summary(self):
        return (self.folder / paths.SUMMARY).read_text(encoding="utf-8")

    def attempts(self):
        return sorted(file.parent for file in (self.folder / paths.TRIALS).rglob("attempt.json"))

    def processes(self):
        """Whatever runs in this folder, which only this test uses."""
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                if Path(process.cwd()).is_relative_to(self.folder):
                    found.append(process)
        return found

    def process_running(self, word):
        for process in self.processes():
            with contextlib.suppress(psutil.Error):
                if any(word in part for part in process.cmdline()):
                    return process
        return None
