"""Servers that take turns, as threads and as real processes."""

import itertools
import signal
import threading

import numpy as np
import psutil
import pytest

from tests.in_process import run_jobs, tickbench
from tests.project import load, quick, wait_for
from tickbench.trials.turns import Turns, obstacle_to_turns

IN_TURNS = {"turns": True, "client": "light", "window_seconds": 1}


def test_one_runs_at_a_time_and_the_others_carry_on_when_one_leaves():
    wanted, log, running = {"a": 4, "b": 4, "c": 1}, [], threading.Semaphore()
    turns, agreed = Turns(wanted), []

    def take_part(name):
        agreed.extend([turns.agree(name, name != "b"), turns.agree(name, True)])
        for _ in range(wanted[name]):
            turns.give_way(name, wants_more=True)
            if running.acquire(blocking=False):
                log.append(name)
                running.release()
        if name != "c":
            turns.give_way(name, wants_more=False)
            log.append("end")
        turns.leave(name)

    threads = [threading.Thread(target=take_part, args=[name]) for name in wanted]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert agreed == [False, True] * 3
    assert (sorted(log[:3]), len(log), log[-2:]) == (["a", "b", "c"], 11, ["end", "end"])
    assert all(one != next_one for one, next_one in itertools.pairwise(log[:-2]))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "None"),
        ({"heap": "900G"}, "MiB together"),
        ({"runtime": "docker"}, "runs in Docker"),
        ({"properties": {"max-tick-time": 60000}}, "watchdog"),
        ({"properties": {"max-tick-time": 0}}, "None"),
        ({"type": "folia"}, "no trace of one tick loop"),
    ],
)
def test_obstacles(plan_of, settings, words):
    servers = {"a": quick(heap="128M"), "b": quick(heap="128M") | settings}
    plan = plan_of({"servers": servers, "experiments": [load("e", ["a", "b"])]})
    assert words in str(obstacle_to_turns(list(plan.servers.values())))


@pytest.mark.slow
def test_real_servers_take_turns_and_a_planted_slowdown_shows(project):
    params = IN_TURNS | {"mobs": 100, "warmup": "settled", "warmup_cap_seconds": 400}
    project.configure(
        load("e", ["a", "b"], **params),
        servers={"a": quick(), "b": quick("minestom", "-Dtickbench.slowdown=9")},
    )
    run_jobs(project)
    rows = project.by("server")
    assert [row["status"] for row in rows.values()] == ["ok", "ok"]
    assert float(rows["b"]["mspt_p50"]) > 2 * float(rows["a"]["mspt_p50"])
    assert all(
        float(row["warmup_ticks"]) >= 380 and float(row["tps"]) <= 20 for row in rows.values()
    )
    assert all(float(row["core_speed"]) > 0 and not row["own_mspt"] for row in rows.values())
    first, second = (project.folder / row["evidence"] for row in rows.values())
    assert "The game is sprinting" in (first / "console.log").read_text()
    pauses, others = (
        np.loadtxt(f / "pauses.csv", delimiter=",", skiprows=1) for f in (first, second)
    )
    turns = np.column_stack([pauses[:-1, 1], pauses[1:, 0]])
    assert len(turns) >= 2
    assert all(((others[:, 0] < start) & (end < others[:, 1])).any() for start, end in turns)
    trace = np.loadtxt(first / "trace.csv", str, delimiter=",", skiprows=1)
    ticks = trace[trace[:, 0] == "tick", 1].astype(float)
    in_pauses = sum(((start + 0.01 < ticks) & (ticks < end - 0.002)).sum() for start, end in pauses)
    assert in_pauses <= 0.1 * float(rows["a"]["ticks"])  # a signal may be slow to arrive


@pytest.mark.slow
def test_ctrl_c_ends_a_paused_server_too_and_the_round_runs_again(project):
    entry = load("e", ["a", "b"], **IN_TURNS, warmup="fixed") | {"repeats": "auto", "minutes": 0.01}
    project.configure(entry, servers={name: {"type": "flying-squid"} for name in "ab"})

    def has_a_paused_process():
        try:
            return any(each.status() == psutil.STATUS_STOPPED for each in project.processes())
        except psutil.Error:
            return False

    workflow = project.start("snakemake", "-j1", "results/SUMMARY.md")
    wait_for(has_a_paused_process, workflow)
    for process in [psutil.Process(workflow.pid), project.process_running("workflow.jobs")]:
        process.send_signal(signal.SIGINT)
    assert "Traceback" not in workflow.communicate()[0]
    wait_for(lambda: not project.processes())
    assert len(project.pending()) == 2
    assert "Answer: e: b against a is inconclusive" in project.run()
    assert [row["status"] for row in project.table("attempts")] == ["failed", "ok"] * 2
    assert "Raise 'minutes' to carry on" in project.summary


@pytest.mark.slow
def test_calibrate_says_what_can_be_resolved_and_why_there_were_no_turns(project):
    server = {"type": "flying-squid", "properties": {"max-tick-time": 60000}}
    entry = load("e", ["s"], client="light", warmup="fixed")
    project.configure(entry, servers={"s": server})
    said = tickbench(project, "calibrate", "--minutes", "0")
    assert "noisier than turns: the settings of s switch on a watchdog" in said
    assert "3 rounds of" in said
    assert all(f"in {minutes:2} minutes, a difference of" in said for minutes in (15, 60))
    assert "Steal time:" in said
    assert "no server 'z'" in tickbench(project, "calibrate", "z", code=1)
