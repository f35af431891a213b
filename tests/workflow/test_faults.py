"""Each fault gets its cause and the way out, with no traceback, and loses nothing."""

import json
import os
import signal
import sys

import pytest

from tests.in_process import run_jobs, tickbench
from tests.project import wait_for
from tests.quick_project import experiment
from tests.stand_ins import quick_kinds
from tickbench.base.errors import suggest

CONFIG = ("--configfile", "config/config.yaml")


@pytest.fixture
def finished(quick_project):
    quick_project.configure(experiment("e"))
    run_jobs(quick_project)
    return quick_project


def cut(file):
    file.write_bytes(file.read_bytes()[:40])


@pytest.mark.slow
def test_a_damaged_run_file_is_written_again(finished):
    cut(finished.folder / "results/run.json")
    for command in ("status", "report"):
        said = tickbench(finished, command, code=1)
        assert "run.json is damaged" in said and "repeats no finished trial" in said
    assert tickbench(finished, "status", *CONFIG).startswith("ok ")
    assert "Warning: results/run.json is damaged" in finished.run()
    assert len(finished.attempts()) == 1
    assert "Wrote" in tickbench(finished, "report")


@pytest.mark.parametrize("damage", [cut, os.remove, lambda file: file.write_text("[]")])
def test_a_damaged_record_is_named_and_its_trial_runs_again(finished, damage):
    (attempt,) = finished.attempts()
    damage(attempt / "attempt.json")
    assert "attempt.json is missing or damaged" in tickbench(finished, "status")
    run_jobs(finished)
    assert [row["status"] for row in finished.table("attempts")] == ["invalid", "ok"]
    assert (attempt / "size.txt").exists()


@pytest.mark.parametrize("pattern", ["run.json", "trials/**/attempt.json"])
@pytest.mark.parametrize("how", ["commands", pytest.param("workflow", marks=pytest.mark.slow)])
def test_a_newer_format_stops_everything_and_is_left_alone(finished, pattern, how):
    (file,) = (finished.folder / "results").glob(pattern)
    file.write_text(newer := json.dumps({"format": 99, "unheard of": True}))
    if how == "workflow":
        said = [finished.run(code=1)]
    else:
        said = [tickbench(finished, command, code=1) for command in ("status", "report", "check")]
    assert all("has format 99: it needs a newer tickbench" in each for each in said)
    assert file.read_text() == newer


@pytest.mark.slow
def test_a_disk_that_fills_in_a_trial_stops_the_run(finished):
    finished.configure(experiment("e"), experiment("f"), experiment("g"))
    (finished.folder / quick_kinds.FULL).touch()
    assert "is full. Free some space and run again" in finished.run(code=1)
    (finished.folder / quick_kinds.FULL).unlink()
    run_jobs(finished)
    assert [row["status"] for row in finished.table()] == ["ok"] * 3
    assert finished.by("experiment")["e"]["attempt"] == "1"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110
def test_a_disk_that_fills_in_the_report_leaves_the_old_one(finished):
    before = finished.summary
    (finished.folder / f"results/SUMMARY.md.{os.getpid()}.part").symlink_to("/dev/full")
    assert "The disk that holds results/SUMMARY.md is full" in tickbench(finished, "report", code=1)
    assert finished.summary == before


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
def test_a_second_ctrl_c_does_not_cut_the_clean_up_short(quick_project):
    holding, clearing = (quick_project.folder / f for f in ("holding", "clearing"))
    quick_project.configure(experiment("e"))
    (quick_project.folder / quick_kinds.HOLD).touch()
    workflow = quick_project.start("snakemake", "-j1", "results/SUMMARY.md")
    wait_for(holding.exists, workflow)
    os.killpg(workflow.pid, signal.SIGINT)
    wait_for(clearing.exists, seconds=30)
    os.killpg(workflow.pid, signal.SIGINT)
    said = workflow.communicate(timeout=60)[0]
    wait_for(lambda: not quick_project.processes(), seconds=30)
    assert "Traceback" not in said, said
    assert "Interrupted. The next run carries on from here." in said
    assert not clearing.exists()


def test_control_characters_never_reach_the_terminal(quick_project):
    quick_project.configure(experiment("e"))
    (quick_project.folder / quick_kinds.FAIL).touch()
    said = [run_jobs(quick_project, code=1), tickbench(quick_project, "status")]
    assert "1 failed" in quick_project.summary and "title" not in quick_project.summary
    said.append(tickbench(quick_project, "retry", "\x1b]0;title\x07", code=1))
    quick_project.configure(experiment("e", servers=["\x1b]0;title\x07"]))
    said.append(run_jobs(quick_project, code=1))
    for each in said:
        assert "title" in each and not {"\x1b", "\x07"} & set(each)


def test_a_list_of_choices_says_when_it_is_cut():
    names = [f"name{number:02}" for number in range(45)]
    assert suggest("?", names).endswith("name29, and 15 more.")
    assert suggest("?", names[:30]).endswith("name29.")
