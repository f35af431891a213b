"""A folder that holds what other configs, methods and machines left."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from tests.derived import outcomes_of, table, write_summary
from tests.project import load
from tests.stand_ins.evidence import HOST, store_attempt
from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.cli import make_app
from tickbench.kinds.registry import KINDS
from tickbench.planning.identity import identity_of
from tickbench.system.host import this_host


@pytest.fixture
def planned(plan_of):
    def plan(heap="1G", **params):
        servers = {"a": {"type": "minestom"}, "b": {"type": "minestom", "heap": heap}}
        experiments = [load("e", list(servers), repeats=2, **params)]
        return plan_of({"servers": servers, "experiments": experiments})

    return plan


def measure(plan, tick_ms=10, host=None):
    for trial in plan.trials.values():
        store_attempt(trial, tick_ms, host=host or this_host(), identity=identity_of(trial))


def status():
    said = CliRunner().invoke(make_app(["status"]), ["status", "--json", "--configfile", "my.yaml"])
    return [(row["status"], row["reason"]) for row in json.loads(said.output)][:2]


def test_status_says_what_has_changed(planned):
    measure(planned())
    planned(heap="2048M")
    assert status() == [("ok", ""), ("pending", "heap: 1G, now 2G")]
    planned(mobs=20)
    assert status() == [("pending", "mobs: 10, now 20")] * 2
    planned(heap="1024M")
    assert status() == [("ok", "")] * 2


def test_another_machines_work_is_pending_here_and_never_pooled(planned, no_charts):
    measure(plan := planned(), 10, HOST)
    assert status()[0] == ("pending", f"measured on another machine: host {HOST.id} ({HOST})")
    measure(plan, 20)
    assert "Of 8 trials on 2 hosts, which are never pooled: 8 ok" in write_summary(plan)
    means = {(row["host"], float(row["mspt_mean"])) for row in table("trials")}
    assert means == {(HOST.id, 10), (this_host().id, 20)}
    assert [row["trials"] for row in table("verdicts")] == ["2", "2"]


def test_an_older_methods_trials_are_shown_apart(planned, monkeypatch, no_charts):
    measure(planned(), 10)
    monkeypatch.setitem(KINDS, "load", replace(KINDS["load"], method_version=99))
    plan = planned()
    assert status()[0] == ("pending", "method version: 2, now 99")
    measure(plan, 20)
    apart = write_summary(plan).partition("## Measured by an older method")[2]
    assert apart.count("| method version: 2, now 99 | ok | mean tick time 10.0 ms |") == 4
    assert {float(row["mspt_mean"]) for row in table("trials")} == {20}
    assert {float(row["mspt_mean"]) for row in table("older_methods")} == {10}

    write_summary(planned(mobs=20))
    assert not (paths.TABLES / "older_methods.csv").exists()


def test_a_fault_in_our_reducer_is_not_taken_for_a_bad_trial(planned, monkeypatch):
    measure(plan := planned())
    monkeypatch.setitem(KINDS, "load", replace(KINDS["load"], assess=lambda *_: {}["typo"]))
    with pytest.raises(UserError, match=r"A fault in tickbench, and not in the trial.*KeyError"):
        outcomes_of(plan)
