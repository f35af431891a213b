"""What keeps large folders quick must change no answer."""

import json

import filelock
import pytest

from tests.project import load, quick
from tests.quick_project import QuickProject, experiment
from tests.stand_ins.addons import write_files
from tests.stand_ins.evidence import store_attempt
from tickbench.analysis.states import states_of
from tickbench.base import paths
from tickbench.system.exclusive import machine_lock
from tickbench.system.host import this_host
from tickbench.trials.attempts import request_retry


def test_a_remembered_state_follows_the_evidence_the_checks_and_a_retry(plan_of, monkeypatch):
    config = {
        "servers": {"s": {"type": "flying-squid"}},
        "experiments": [load("e", ["s"], None, 3)],
    }
    plan = plan_of(config)
    folders = [store_attempt(trial, 10, host=this_host()) for trial in plan.trials.values()]

    def states(plan):
        return [each.status for each in states_of(plan, is_running=False).values()]

    assert states(plan) == ["ok"] * 3
    with monkeypatch.context() as patch:
        patch.delattr("tickbench.analysis.states.reduce_attempt")
        assert states(plan) == ["ok"] * 3
        with pytest.raises(NameError):
            states(plan_of(config | {"checks": {"mob_shortfall": 0.5}}))
    (folders[0] / "trace.csv").write_text("cut")
    request_retry([*plan.trials.values()][1])
    assert states(plan) == ["invalid", "pending", "ok"]


@pytest.mark.slow
def test_reading_results_does_not_wait_for_another_folders_job(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", None)
    project = QuickProject(tmp_path)
    project.configure(experiment("e"))
    project.run()
    with machine_lock():
        for command in (["report"], ["export"], ["compare", "results", "results"]):
            assert "Waiting" not in project.call("tickbench", *command)
        with filelock.FileLock(project.folder / "results/run.lock"):
            own = project.start("tickbench", "report")
            assert "Waiting for another tickbench job" in own.stdout.readline()
    assert "Wrote" in own.communicate()[0]


@pytest.mark.slow
def test_a_run_of_short_rounds_touches_its_heap_and_leaves_no_copy(project, tmp_path):
    write_files(tmp_path / "smp", {"server.properties": "", "tiles/0.png": "a secret"})
    server = quick(**{"from": str(tmp_path / "smp")})
    entry = load("e", ["s"], repeats=2, client="light", warmup="settled")
    project.configure(entry, servers={"s": server})
    project.run()
    assert [row["status"] for row in project.table()] == ["ok", "ok"]
    assert not [*(project.folder / paths.WORK).rglob("*.png")]
    record = json.loads((project.attempts()[0] / "attempt.json").read_text())
    assert "-XX:+AlwaysPreTouch" in record["command"]


@pytest.mark.slow
def test_no_heap_is_touched_where_one_does_not_fit(project):
    entry = load("e", ["small", "huge"], client="light", warmup="settled")
    project.configure(entry, servers={"small": quick(), "huge": quick(heap="900G")})
    (small,) = (each for each in project.pending() if "/small/" in each)
    project.call("snakemake", "-j1", f"results/trials/{small}/done")
    (attempt,) = project.attempts()
    command = json.loads((attempt / "attempt.json").read_text())["command"]
    assert "-Xmx512M" in command and "-XX:+AlwaysPreTouch" not in command
