"""What is passed on: the report, an export, and two folders side by side."""

import contextlib
import json
import shutil
import zipfile
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from tests.derived import write_summary
from tests.project import load
from tests.released.test_stored import stored_tables
from tests.stand_ins.evidence import HOST, store_attempt
from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.cli import make_app
from tickbench.planning.identity import identity_of
from tickbench.planning.planner import make_plan
from tickbench.planning.repeating import config_of
from tickbench.planning.runs import Run
from tickbench.planning.sources import Sources


def tickbench(*arguments):
    words = list(map(str, arguments))
    return CliRunner().invoke(make_app(words[:1]), words, catch_exceptions=False).output


@pytest.fixture
def measured(plan_of, no_charts):
    def measure(tick_ms=10, heap="1G", host=HOST):
        servers = {"a": {"type": "flying-squid", "heap": heap}, "b": {"extends": "a"}}
        entry = load("e", ["a", "b"], {"profile": [False]}, 3)
        plan = plan_of({"servers": servers, "experiments": [entry]})
        for trial in plan.trials.values():
            tick = tick_ms * (1 if trial.server.name == "a" else 2) + trial.repeat / 100
            recorded = {"host": host, "identity": identity_of(trial)}
            store_attempt(trial, tick, **recorded)
        Run(plan=plan).save()
        return write_summary(plan)

    return measure


@pytest.mark.slow
def test_an_export_of_every_kind_gives_the_same_tables(tmp_path, monkeypatch, no_charts):
    monkeypatch.chdir(tmp_path)
    for archive in sorted(Path(__file__).parents[1].glob("released/format-*.tar.xz")):
        shutil.unpack_archive(archive, archive.name)
        tickbench("report", archive.name, "--out", "whole")
        tickbench("export", archive.name)
        tickbench("report", "tickbench-export.zip", "--out", "sent")
        assert stored_tables(Path("sent")) == stored_tables(Path("whole"))
        with zipfile.ZipFile("tickbench-export.zip") as bundle:
            assert not [name for name in bundle.namelist() if b"/home/" in bundle.read(name)]
            assert "accept_eula" not in yaml.safe_load(bundle.read("config/config.yaml"))


@pytest.mark.parametrize("name", ["config.yaml", "tour.yaml", "examples/capacity.yaml"])
def test_its_config_asks_for_the_same_trials(plan_of, name):
    plan = make_plan(Sources(files=[paths.WORKFLOW / "config" / name]))
    again = plan_of(config_of(plan))
    assert [each.digests for each in again.experiments] == [e.digests for e in plan.experiments]
    assert (again.trials.keys(), again.benchmarks) == (plan.trials.keys(), plan.benchmarks)


def test_an_export_never_takes_the_place_of_another_kind_of_file(measured):
    measured()
    with pytest.raises(UserError, match=r"\.zip"):
        tickbench("export", "--out", "my.yaml")


def test_two_hosts_side_by_side(measured, tmp_path):
    measured()
    (tmp_path / "there").mkdir()
    with contextlib.chdir(tmp_path / "there"):
        measured(15, "2G", HOST.model_copy(update={"processor": "Other CPU"}))
        tickbench("export")
    both = "results", "there/tickbench-export.zip"
    rows = [" ".join(line.split()) for line in tickbench("compare", *both).splitlines()]
    assert "processor Test CPU Other CPU" in rows
    assert "- heap: 1G, now 2G (e/a, e/b)" in rows
    assert "e, without profile b worse 2.00 (2.00 to 2.00) worse 2.00 (2.00 to 2.00)" in rows
    assert any(row.endswith("10.0 ms 15.0 ms 1.50 (1.50 to 1.50) across hosts") for row in rows)
    figures = json.loads(tickbench("compare", *both, "--json"))["figures"]
    assert [(round(each["ratio"], 1), each["across_hosts"]) for each in figures] == [
        (1.5, True)
    ] * 2
    assert "across runs" in tickbench("compare", "results", "results")
