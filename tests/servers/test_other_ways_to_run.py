"""Containers, bare commands, and worlds that are already there: all on real Minestom."""

import re
import shutil
import sys

import pytest

from tests.in_process import run_jobs
from tests.project import QUICK_JVM, load, quick
from tests.stand_ins.docker_engine import docker_engine
from tickbench.base.digests import content_digest

pytestmark = pytest.mark.slow


def test_a_trial_in_a_container_held_to_one_cpu_keeps_at_most_one_core_busy(
    project, java, tmp_path
):
    with docker_engine(tmp_path) as engine:
        project.environment |= engine.environment
        box = {"image": engine.import_java_image(java), "cpus": "0", "memory": "2G"}
        # With ticks back to back, its two threads would keep two cores busy.
        flat_out = quick("minestom", "-Dminestom.tps=200", threads=2, heap="1G")
        project.configure(
            load("e", ["s"], mobs=2000, pen_size=32, window_seconds=4, client="light"),
            servers={"s": flat_out | {"runtime": "docker", "docker": box}},
        )
        run_jobs(project)
        assert engine.client.containers.list(all=True) == []
    (row,) = project.table()
    print(f"cores busy: {row['cores_busy']}")
    assert (row["status"], row["reason"]) == ("ok", "")
    assert 0.1 < float(row["cores_busy"]) <= 1.01  # the clock and the counter are read apart
    assert float(row["mspt_mean"]) > 0


def test_any_command_that_opens_a_port(project, java, minestom_jar):
    command = {"type": "command", "command": [str(java), *QUICK_JVM, "-jar", str(minestom_jar)]}
    closed = "import socket, time; s = socket.create_server(('127.0.0.1', {port})); s.accept()[0].close(); time.sleep(99)"  # noqa: E501
    project.configure(
        load("bare", ["bare"], mobs=0, client="light"),
        load("talking", ["talking"], client="light"),
        load("absent", ["absent"], mobs=0),
        load("foreign", ["foreign"], mobs=0),
        servers={
            "bare": command,
            "talking": command | {"console": True},
            "absent": {"type": "command", "command": ["no-such-program"]},
            "foreign": {"type": "command", "command": [sys.executable, "-c", closed]},
        },
    )
    run_jobs(project, code=1)
    rows = project.by("server")
    for name in ("bare", "talking"):
        assert (rows[name]["status"], rows[name]["mspt_mean"]) == ("ok", "")
        assert float(rows[name]["tps"]) > 0
    assert rows["talking"]["mobs_at_end"] == "10.0"
    assert "no-such-program" in rows["absent"]["reason"]
    assert "bot g0b0 could not join" in rows["foreign"]["reason"]
    assert project.processes() == []


def test_a_generated_world_is_shared_and_can_be_ones_own(project):
    servers = {"s": quick()}
    generate = {"name": "gen", "kind": "chunkgen", "servers": ["s"], "repeats": 1}
    generate["params"] = {"radius": 48, "share": True, "seed": 1}
    # How many blocks this digs out tells one seed's terrain from another's.
    dig = "fill 0 40 0 15 160 15 air"
    standing = {"positions": [[8, 190, 8]], "mobs": 0, "seed": 2, "setup_commands": [dig]}
    standing["client"] = "light"

    def dug(name):
        log = project.folder / project.by("experiment")[name]["evidence"] / "console.log"
        return re.search(r"Successfully filled (\d+)", log.read_text())[1]

    on_it = load("shared", ["s"], **standing) | {"world_from": "gen"}
    project.configure(generate, on_it, load("fresh", ["s"], **standing), servers=servers)
    target = next(trial for trial in project.pending() if trial.startswith("shared/"))
    project.call("snakemake", "-j1", f"results/trials/{target}/done")
    assert [trial.partition("/")[0] for trial in project.pending()] == ["fresh"]
    project.run()
    assert [row["status"] for row in project.table()] == ["ok"] * 3
    shared = dug("shared")
    assert shared != dug("fresh")

    own = shutil.move(
        project.folder / project.table()[0]["evidence"] / "world", project.folder / "w"
    )
    before = content_digest(own)
    servers["s"]["world"] = "w"
    project.configure(load("own", ["s"], **standing | {"mobs": 5}), servers=servers)
    run_jobs(project)
    assert "only 0 of 5 mobs" in project.table()[0]["reason"]
    assert dug("own") == shared
    assert content_digest(own) == before
