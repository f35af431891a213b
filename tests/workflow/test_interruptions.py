"""Whatever is killed, no process stays and no half result counts."""

import os
import signal
import sys

import pytest

from tests.project import load, quick, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")]


def start_and_reach_the_load(project):
    """The JVM outlives the end of its input, so only a working clean-up ends it."""
    project.configure(load("e", ["s"], window_seconds=3), servers={"s": quick()})
    earlier = set(project.attempts())
    workflow = project.start("snakemake", "-j1", "results/SUMMARY.md")

    def has_summoned():
        logs = (folder / "console.log" for folder in set(project.attempts()) - earlier)
        return any(log.exists() and b"Summoned" in log.read_bytes() for log in logs)

    wait_for(has_summoned, workflow)
    return workflow


def test_every_way_of_stopping_leaves_nothing_and_the_next_run_carries_on(project):
    ways = {
        "Ctrl-C": lambda workflow: os.killpg(workflow.pid, signal.SIGINT),
        "Snakemake killed": lambda workflow: workflow.kill(),
        "its group killed": lambda workflow: os.killpg(workflow.pid, signal.SIGKILL),
    }
    for way, stop in ways.items():
        workflow = start_and_reach_the_load(project)
        assert project.process_running("server.jar") and project.process_running("swarm.js")
        stop(workflow)
        output = workflow.communicate(timeout=30)[0]
        assert workflow.returncode != 0, way
        assert "Traceback" not in output, way
        wait_for(lambda: not project.processes(), seconds=10)
        assert len(project.pending()) == 1, way
        assert not (project.folder / "results/SUMMARY.md").exists()

    project.run()
    attempts = project.table("attempts")
    assert [row["status"] for row in attempts] == ["failed", "failed", "failed", "ok"]
    assert attempts[0]["reason"] == "the attempt was interrupted"
    assert not list((project.folder / "results/work").iterdir())


def test_the_server_gets_no_thread_limits_and_dead_bots_fail_the_trial(project):
    project.environment["JAVA_TOOL_OPTIONS"] = "-XX:ActiveProcessorCount=1"
    workflow = start_and_reach_the_load(project)
    server = project.process_running("server.jar")
    assert not {"OMP_NUM_THREADS", "JAVA_TOOL_OPTIONS"} & server.environ().keys()
    listening = [each.laddr.ip for each in server.net_connections() if each.status == "LISTEN"]
    assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
    project.process_running("swarm.js").kill()
    workflow.communicate()
    assert workflow.returncode == 1
    assert "the bots exited" in project.table()[0]["reason"]
    wait_for(lambda: not project.processes(), seconds=10)


def test_a_second_run_in_the_same_folder_is_refused(project):
    project.configure(load("e", ["s"], window_seconds=600), servers={"s": {"type": "flying-squid"}})
    workflow = project.start("snakemake", "-j1", "results/SUMMARY.md")
    try:
        wait_for(lambda: project.process_running("swarm.js"), workflow)
        assert "Another run is using this folder" in project.run(code=1)
        assert "running  e/s/" in project.call("tickbench", "status")
        assert workflow.poll() is None
    finally:
        workflow.kill()
        workflow.communicate()
    wait_for(lambda: not project.processes(), seconds=10)
