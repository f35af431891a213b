"""`kind: module:NAME`."""

import shutil
import sys
from pathlib import Path

import pytest
import yaml

from tests.in_process import run_jobs, tickbench
from tests.quick_project import SERVERS, experiment
from tests.stand_ins import quick_kinds
from tickbench.base import paths
from tickbench.base.errors import UserError

EXAMPLES = paths.WORKFLOW / "config/examples"


@pytest.mark.slow
def test_the_example_runs_to_a_verdict_and_a_section_in_both_reports(project):
    assert len((EXAMPLES / "startup.py").read_text(encoding="utf-8").splitlines()) < 80
    (folder := project.folder / "my kinds").mkdir()
    shutil.copy(EXAMPLES / "startup.py", folder)
    config = yaml.safe_load((EXAMPLES / "own-kind.yaml").read_bytes()) | {"limits": {"quiet": 0}}
    config["servers"] = {name: {"type": "flying-squid"} for name in config["servers"]}
    (folder / "own-kind.yaml").write_text(yaml.safe_dump(config))
    project.run("--configfile", "my kinds/own-kind.yaml")

    assert [row["status"] for row in project.table()] == ["ok"] * 6
    (verdict,) = project.table("verdicts")
    assert (verdict["metric"], verdict["trials"]) == ("playable_seconds", "3")
    assert float(verdict["ci_low"]) < float(verdict["ratio"]) < float(verdict["ci_high"])
    assert f"**{verdict['verdict']}**" in project.summary
    assert "## wait: where the wait goes\n\n| host | server | starting, s |" in project.summary
    page = (project.folder / paths.REPORT).read_text(encoding="utf-8")
    assert "wait: where the wait goes</h2>" in page and ">starting, s</th>" in page


def test_one_from_an_installed_package(plan_of):
    entry = experiment("e") | {"kind": "tests.stand_ins.quick_kinds:ROUNDS"}
    assert len(plan_of({"servers": SERVERS, "experiments": [entry]}).trials) == 1


@pytest.mark.parametrize(
    ("kind", "source", "message"),
    [
        ("absent:KIND", "", r"my.yaml:\d+: .*no file .*absent.py, and no installed module"),
        ("mine:ROUND", Path(quick_kinds.__file__).read_text("utf-8"), "It has: ROUNDS, SEARCH"),
        ("mine:KIND", "\n1 / 0", "ZeroDivisionError: division by zero at mine.py:2"),
        ("mine:KIND", "def (", r"SyntaxError: .*mine.py, line 1"),
    ],
    ids=["no file", "no name", "raises", "syntax"],
)
def test_one_that_cannot_be_loaded_is_refused_with_the_cause(plan_of, kind, source, message):
    Path("mine.py").write_text(source)
    with pytest.raises(UserError, match=message):
        plan_of({"servers": SERVERS, "experiments": [experiment("e") | {"kind": kind}]})


def test_a_fault_in_its_code_is_blamed_on_it_and_not_on_the_trial(quick_project):
    file = quick_project.folder / "config/quick_kinds.py"
    file.write_text(file.read_text().replace("return Assessment(", "{}['typo']; dict("))
    quick_project.configure(experiment("e"))
    said = run_jobs(quick_project, code=1)
    assert "A fault in the kind quick_kinds:ROUNDS, and not in the trial" in said
    assert "KeyError: 'typo' at quick_kinds.py:" in said


def test_its_results_open_elsewhere_and_run_none_of_its_code(quick_project, tmp_path, no_charts):
    quick_project.configure(experiment("e", 7, servers="st"))
    run_jobs(quick_project)
    shutil.copytree(quick_project.folder / "results", tmp_path / "sent")
    stored = tmp_path / "sent/run.json"
    stored.write_text(stored.read_text("utf-8").replace("quick_kinds:", "theirs:"), "utf-8")
    (quick_project.folder / "config/theirs.py").write_text("open('ran', 'w')")
    sys.path.remove(str(quick_project.folder / "config"))  # as in a new process
    tickbench(quick_project, "report", str(tmp_path / "sent"), "--out", "out")
    summary = (quick_project.folder / "out/SUMMARY.md").read_text(encoding="utf-8")
    assert "Its kind is not installed here" in summary
    assert "| default | t | 1 | ok | 7.00 |" in summary
    assert not (quick_project.folder / "ran").exists()
