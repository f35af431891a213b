"""Runs a stand-in by itself, with no harness between the test and its console."""

import os
import re
import subprocess
import threading
from contextlib import contextmanager

import yaml

from tests.project import QUICK_JVM

TIMEOUT_S = 90
QUICK_START = ["-Xmx512m", *QUICK_JVM]
ANY_JAVA = "-DPaper.IgnoreJavaVersion=true"
UNKNOWN = "Unknown or incomplete command"


class Program:
    def __init__(self, process):
        self.process = process

    def send(self, *lines):
        print(*lines, sep="\n", file=self.process.stdin, flush=True)

    def read_until(self, pattern):
        text = ""
        for line in self.process.stdout:
            text += line
            if re.search(pattern, line):
                return text
        raise AssertionError(f"It ended before {pattern!r}: {text}")

    def ask(self, *commands):
        self.send(*commands, "time query gametime")
        return self.read_until("The game time is")

    def wait_ticks(self, ticks):
        for _ in range(ticks):
            self.ask()

    def stop(self):
        self.send("stop")
        assert "Stopping server" in self.process.stdout.read()
        assert self.process.wait() == 0


@contextmanager
def running(command, folder, **environment):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    env = os.environ | environment
    with subprocess.Popen(command, cwd=folder, env=env, encoding="utf-8", **pipes) as process:
        watchdog = threading.Timer(TIMEOUT_S, process.kill)
        watchdog.start()
        try:
            yield Program(process)
        finally:
            watchdog.cancel()
            process.kill()


def output_of(command, folder):
    streams = {"stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return subprocess.check_output(command, cwd=folder, timeout=TIMEOUT_S, **streams)


def write_yaml(file, settings):
    file.parent.mkdir(exist_ok=True)
    file.write_text(yaml.safe_dump(settings))
