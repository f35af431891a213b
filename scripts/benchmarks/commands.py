"""The waits that users feel, in an older checkout and in this one, by turns.

    python -m benchmarks.commands OLDER_CHECKOUT [--rounds N] [--only WORD]

Each checkout needs its own .venv. A first round, which fills caches, is left out.
"""

import argparse
import contextlib
import itertools
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psutil

from tests.profiling.game import STACKS, compile_game, record
from tests.project import load, quick
from tickbench.base import paths
from tickbench.servers.tools import JFR_READER

FIRST_PUSH = (
    "import numpy; from kernels.push import push; "
    "push(*30 * numpy.random.default_rng(0).random((3, 4000)), 'cpu1')"
)


class Checkout:
    def __init__(self, root, folder):
        self.root, self.folder = root.resolve(), folder

    def command(self, program, *arguments):
        return [self.root / ".venv/bin" / program, *arguments]

    def timed(self, *command, folder=None, **environment):
        options = {"cwd": folder or self.folder, "env": os.environ | environment}
        start = time.perf_counter()
        done = subprocess.run(self.command(*command), capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stderr
        return time.perf_counter() - start

    def made_up(self, configs):
        """A run of finished trials, ten for each config, as this checkout stores them."""
        shutil.rmtree(self.folder / paths.RESULTS, ignore_errors=True)
        script = f"from benchmarks.reports import made_up_run; made_up_run(1, {configs})"
        self.timed("python", "-c", script, PYTHONPATH=str(self.root))
        return "--configfile", "scale.yaml"

    def configured(self, server, experiment):
        shutil.rmtree(self.folder / paths.RESULTS, ignore_errors=True)
        config = {"servers": {"one": server}, "experiments": [experiment], "limits": {"quiet": 0}}
        (self.folder / "waits.yaml").write_text(json.dumps(config))
        return "--configfile", "waits.yaml"


def dry_run_of_many(checkout):
    experiment = load("e", ["one"], {"mobs": list(range(10, 110))}, repeats=10)
    return checkout.timed("tickbench", "run", "-n", *checkout.configured(quick(), experiment))


def profile(checkout):
    if not (file := checkout.folder.parent / "game.jfr").exists():
        JFR_READER.install()
        threads = [f"Folia Region Scheduler Thread #{number}" for number in range(2)]
        record(compile_game(file.parent, dict.fromkeys(STACKS, 1)), file, 20_000, threads)
    return checkout.timed("tickbench", "profile", file, "--type", "folia", "--json")


def between_trials(checkout):
    """From the end of one trial's server to the start of the next one's."""
    config = checkout.configured(quick(), load("e", ["one"], repeats=3, client="light"))
    command = checkout.command("tickbench", "run", *config, "--until", "run_trial")
    workflow = psutil.Popen(command, cwd=checkout.folder, stderr=subprocess.DEVNULL)
    lives = {}
    while workflow.poll() is None:
        with contextlib.suppress(psutil.Error):
            for child in workflow.children(recursive=True):
                if child.name() == "java" and "-Xmx512M" in child.cmdline():
                    lives.setdefault(child.pid, []).append(time.perf_counter())
        time.sleep(0.02)
    assert workflow.returncode == 0 and len(lives) == 3
    return statistics.mean(b[0] - a[-1] for a, b in itertools.pairwise(lives.values()))


def first_compile(checkout):
    with tempfile.TemporaryDirectory() as cache:
        return checkout.timed(
            "python", "-c", FIRST_PUSH, folder=checkout.root, NUMBA_CACHE_DIR=cache
        )


def squid_build(checkout):
    patch = checkout.folder / "patch"
    shutil.copytree(checkout.root / "patches/squid-fan-out", patch, dirs_exist_ok=True)
    with (patch / "fan-out.js").open("a") as script:
        script.write(f"// {uuid.uuid4()}\n")
    server = {"type": "flying-squid", "patches": [str(patch)]}
    config = checkout.configured(server, load("e", ["one"]))
    seconds = checkout.timed("tickbench", "run", *config, "--until", "install")
    for marker in (checkout.folder / "results/setup").glob("build-*.ready"):
        shutil.rmtree(paths.cache() / marker.stem)
    return seconds


WAITS = {
    "tickbench --help": lambda checkout: checkout.timed("tickbench", "--help"),
    "tickbench status": lambda checkout: checkout.timed("tickbench", "status"),
    "A dry run of the default config": lambda checkout: checkout.timed("tickbench", "run", "-n"),
    "A dry run of 1,000 trials": dry_run_of_many,
    "The summary of 100 trials": lambda c: c.timed("tickbench", "run", *c.made_up(10)),
    "A profile of 20,000 samples": profile,
    "From one trial's server to the next": between_trials,
    "The first push, which compiles": first_compile,
    "A run that only builds a patched flying-squid": squid_build,
}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("older", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="", help="the waits with this word")
    options = parser.parse_args()
    print("| wait | older checkout, s | this one, s | ratio |\n| --- | --- | --- | --- |")
    for name, measure in ((k, v) for k, v in WAITS.items() if options.only in k):
        with tempfile.TemporaryDirectory() as folder:
            both = [
                Checkout(root, Path(tempfile.mkdtemp(dir=folder)))
                for root in (options.older, paths.WORKFLOW)
            ]
            rounds = [[*map(measure, both)] for _ in range(options.rounds + 1)][1:]
        before, now = map(statistics.median, zip(*rounds, strict=True))
        print(f"| {name} | {before:.2f} | {now:.2f} | {now / before:.2f} |", flush=True)


if __name__ == "__main__":
    main()
