"""What a run prints, in a pipe and on a terminal."""

import contextlib
import os
import re
import subprocess
import sys

import pytest

from tests.project import BIN
from tests.quick_project import QuickProject, experiment
from tests.stand_ins.quick_kinds import FAIL

pytestmark = pytest.mark.slow
COMPARED = experiment("e", 4, "CHARTED", "st") | {"repeats": 3}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = QuickProject(tmp_path_factory.mktemp("terminal"))
    project.configure(COMPARED)
    return project, project.run().splitlines()


def test_a_pipe_gets_the_plan_a_line_for_each_trial_and_the_answer(finished):
    project, lines = finished
    trials = [line for line in lines if line.startswith("[")]
    assert len(trials) == 6
    assert len(lines) <= 6 + 10
    assert re.search(r"e \(.* on s, t\): 6 trials, about \d+ min", "\n".join(lines))
    assert re.fullmatch(r"\[3 of 6, about \d+ s left\] e, round 2: t 4.00", trials[2])
    assert trials[-1].endswith("t so far +0.0% (+0.0% to +0.0%)")
    assert lines[-2].startswith("- e: t is the same as s, within 5%.")
    assert lines[-1] == "The report: results/report.html, or results/SUMMARY.md"
    (log,) = project.folder.glob(".snakemake/log/*")
    assert log.read_text(encoding="utf-8").count("localrule run_trial") == 6


def test_a_run_with_nothing_to_do_gives_the_answer_again(finished):
    project, lines = finished
    assert project.run().splitlines()[-2:] == lines[-2:]


def test_however_much_goes_wrong_it_keeps_to_thirty_further_lines(quick_project):
    names = [f"s{number}" for number in range(11)]
    servers = {name: {"type": "command", "command": ["never-started"]} for name in names}
    entries = [experiment(f"e{name}", 1, "CHARTED", [name]) for name in names]
    quick_project.configure(*entries, servers=servers)
    (quick_project.folder / FAIL).touch()
    lines = quick_project.run(code=1).splitlines()
    assert len(lines) <= len(names) + 30
    assert lines[-2] == "8 more went wrong."
    assert re.fullmatch(r"FAILED es2/.*Log: .*To run it again: tickbench run \S+/done", lines[-3])


def test_one_trial_by_name_is_all_that_is_announced(quick_project):
    quick_project.configure(COMPARED)
    said = quick_project.call(
        "tickbench", "run", f"results/trials/{min(quick_project.pending())}/done"
    )
    assert "1 trial, about" in said
    assert "The report" not in said


def test_snakemakes_own_errors_still_show(finished):
    assert "No rule to produce" in finished[0].call("tickbench", "run", "results/other.md", code=1)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_a_terminal_shows_each_phase_on_one_line_that_is_wiped_again(quick_project):
    quick_project.configure(experiment("e"))
    ours, theirs = os.openpty()
    environment, shown = quick_project.environment | {"COLUMNS": "60"}, b""
    streams = {"stdout": theirs, "stderr": theirs}
    with subprocess.Popen(
        [BIN / "tickbench", "run"], cwd=quick_project.folder, env=environment, **streams
    ):
        os.close(theirs)
        with contextlib.suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
            while part := terminal.read(4096):
                shown += part
    passing = re.findall(r"\r([^\r\n]+)(?=\r[^\n])", shown.decode())
    assert any(
        re.fullmatch(r"\[0 of 1, about \d+ s left\] e, round 1: window *", p) for p in passing
    )
    assert max(map(len, passing)) < 60
    assert not passing[-1].strip()


def test_a_run_that_stops_short_of_the_summary_gives_no_answers(quick_project):
    quick_project.configure(COMPARED | {"repeats": 1})
    assert "The report" not in quick_project.run("--until", "run_trial")
    assert "The report" in quick_project.run()
    quick_project.configure(COMPARED | {"repeats": 2})
    assert "The report" not in quick_project.run("--until", "run_trial")
