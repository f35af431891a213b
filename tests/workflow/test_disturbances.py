"""A trial does not count if the machine stood still or its clock stepped, and is measured again."""

import os
import signal
import sys
import time

import pytest

from tests.derived import outcomes_of
from tests.project import load, wait_for
from tests.quick_project import experiment
from tests.stand_ins.evidence import END, START, store_attempt
from tickbench.system import heartbeat
from tickbench.system.heartbeat import Disturbance


@pytest.mark.parametrize(
    ("cause", "at", "reason"),
    [
        ("stop", START + 5, "stood still for 5.0 s"),
        ("stop", START - 2, "stood still for 5.0 s"),
        ("stop", START - 10, ""),
        ("stop", END + 1, ""),
        ("step", START - 10, "clock stepped by 5.0 s"),
    ],
)
def test_a_stop_spoils_the_window_that_it_touches_and_a_step_any(plan_of, cause, at, reason):
    plan = plan_of({"servers": {"s": {"type": "flying-squid"}}, "experiments": [load("e", ["s"])]})
    (trial,) = plan.trials.values()
    store_attempt(trial, disturbances=[Disturbance(cause=cause, at=at, seconds=5)])
    (outcome,) = outcomes_of(plan)
    assert (outcome.status, reason in outcome.reason) == ("invalid" if reason else "ok", True)


@pytest.mark.parametrize("step", [2, -30])
def test_a_step_of_the_wall_clock_is_noticed(monkeypatch, step):
    found, real = [], time.time
    with heartbeat.watching(found):
        monkeypatch.setattr(time, "time", lambda: real() + step)
    (noticed,) = (each for each in found if each.cause == "step")
    assert noticed.seconds == pytest.approx(step, abs=0.05)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no Ctrl-Z")
def test_a_trial_that_was_stopped_and_resumed_is_measured_again(quick_project):
    project = quick_project
    project.configure(experiment("e"))
    (project.folder / "hold").touch()
    workflow = project.start("tickbench", "run")
    wait_for((project.folder / "holding").exists, workflow)
    os.killpg(workflow.pid, signal.SIGSTOP)
    time.sleep(2)
    os.killpg(workflow.pid, signal.SIGCONT)
    (project.folder / "hold").unlink()
    said = workflow.communicate()[0]
    assert (workflow.returncode, "was disturbed" in said) == (0, True), said
    first, second = project.table("attempts")
    assert (first["status"], second["status"]) == ("invalid", "ok")
    assert "tickbench stood still for" in first["reason"]
    assert [row["status"] for row in project.table()] == ["ok"]
