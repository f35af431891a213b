"""The rules as Snakemake's own options show them."""

import os
import re
import time
import zipfile

import pytest

from tests.project import load
from tests.quick_project import experiment
from tickbench.base.digests import stamps_of

pytestmark = pytest.mark.slow


def test_the_rule_graph_has_the_design(project):
    servers = {name: {"type": "minestom"} for name in "ab"}
    terrain = {"name": "terrain", "kind": "chunkgen", "servers": [*servers]}
    project.configure(load("e", [*servers], profile=True), terrain, servers=servers)
    graph = project.run("--rulegraph")
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', graph))
    arrows = {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", graph)}
    for rule in ("reduce_trials", "compare_worlds", "analyse_profiles"):
        assert {("run_trial", rule), (rule, "write_summary")} <= arrows


def test_a_dry_run_changes_nothing_and_is_not_misled_by_markers(quick_project):
    project, results = quick_project, quick_project.folder / "results"
    project.configure(experiment("lost"), experiment("again"))
    project.run()
    next(results.glob("trials/lost/*/*/*/done")).unlink()
    project.call("tickbench", "retry", "--later", "again")
    for file in results.rglob("*"):  # as after a copy from another time zone
        os.utime(file, (time.time() + 9000,) * 2)
    before = stamps_of(results)
    assert [trial.split("/")[0] for trial in project.pending()] == ["again"]
    assert stamps_of(results) == before
    project.run()
    assert len(project.table("attempts")) == 3
    assert "Nothing to be done" in project.run()


def test_snakemakes_report_holds_the_summary_and_the_charts(quick_project):
    quick_project.configure(experiment("e", kind="CHARTED") | {"repeats": 2})
    quick_project.run()
    quick_project.call("snakemake", "--report", "report.zip")
    names = zipfile.ZipFile(quick_project.folder / "report.zip").namelist()
    assert {"SUMMARY.md", "e.trials.png"} <= {name.rpartition("/")[2] for name in names}
