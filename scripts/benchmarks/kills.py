"""Kills runs at random moments and resumes them: `python -m benchmarks.kills [RUNS] [SEED]`."""

import contextlib
import json
import random
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.project import Project, load, wait_for

VICTIMS = {"workflow": None, "server": "server.jar", "bots": "swarm.js"}


def finished_attempts(project):
    records = {folder: (folder / "attempt.json").read_bytes() for folder in project.attempts()}
    return {folder: data for folder, data in records.items() if not json.loads(data)["failure"]}


def new_project(parent):
    project = Project(parent)
    project.configure(load("e", ["s"], repeats=2), servers={"s": {"type": "minestom"}})
    return project


def kill_and_resume(project, victim, moment):
    """Returns False if the victim was gone for good by that moment."""
    workflow = project.start("snakemake", "-j1", "results/SUMMARY.md")
    time.sleep(moment)
    was_hit = False
    while not was_hit and workflow.poll() is None:
        word = VICTIMS[victim]
        with contextlib.suppress(psutil.Error):
            if process := project.process_running(word) if word else workflow:
                process.kill()
                was_hit = True
        time.sleep(0.05)
    assert "Traceback" not in (output := workflow.communicate()[0]), output
    wait_for(lambda: not project.processes(), seconds=10)

    before = finished_attempts(project)
    project.run()
    after = finished_attempts(project)
    assert before.items() <= after.items(), "a finished trial was lost"
    assert len(after) == 2, "a finished trial was repeated"
    assert "Of 2 trials: 2 ok" in project.summary
    assert "## Host, versions and hashes" in project.summary
    wait_for(lambda: not project.processes(), seconds=10)
    print(f"{victim} at {moment:.1f} s: hit {was_hit}, {len(before)} trials kept", flush=True)
    return was_hit


def main(runs=20, seed=1):
    chance = random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        # A first run may install tools, and most kills would fall after a span that long.
        new_project(Path(folder) / "set-up").run()
        started = time.monotonic()
        new_project(Path(folder) / "undisturbed").run()
        span, hits, tries = time.monotonic() - started, 0, 0
        while hits < runs:
            tries += 1
            victim = list(VICTIMS)[hits % len(VICTIMS)]
            project = new_project(Path(folder) / str(tries))
            hits += kill_and_resume(project, victim, chance.uniform(0, span))
    print(f"{runs} killed runs ended in a whole summary, with no trial lost and no process left.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
