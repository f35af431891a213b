"""A kind that calls sys.exit() never chooses the exit code."""

import pytest

from tests.in_process import run_jobs, tickbench
from tests.quick_project import experiment

PLACES = {
    "import": "class Params(Settings):\n",
    "params": "    size: int = 1\n",
    "procedure": "def procedure(params, session):\n",
    "assess": "def assess(params, evidence, checks):\n",
    "next_trials": "def as_many_as_its_size(study):\n",
    "section": "def sizes_only(study):\n",
}


def exit_in(project, place, call="sys.exit()"):
    added = f"    {call}\n"
    if place == "params":
        added = f"    def model_post_init(self, _):\n    {added}"
    file = project.folder / "config/quick_kinds.py"
    source = file.read_text().replace(PLACES[place], PLACES[place] + added)
    file.write_text(f"import sys\n{source}")
    project.configure(experiment("e", kind="SEARCH", servers="st"))


@pytest.mark.slow
@pytest.mark.parametrize("place", ["params", "procedure", "assess", "next_trials", "section"])
def test_a_run_fails_and_names_the_line(quick_project, place):
    exit_in(quick_project, place)
    assert "it called sys.exit() at quick_kinds.py:" in quick_project.run(code=1)
    assert not (quick_project.folder / "results/SUMMARY.md").exists()


@pytest.mark.parametrize("command", ["check", "status"])
@pytest.mark.parametrize("place", ["import", "params", "next_trials"])
@pytest.mark.parametrize("call", ["sys.exit(0)", "raise SystemExit(0)", "exit(0)"])
def test_a_command_fails_and_names_the_line(quick_project, monkeypatch, command, place, call):
    monkeypatch.setattr("sys.stdin", None)  # exit() would close it
    exit_in(quick_project, place, call)
    assert "it called sys.exit(0) at quick_kinds.py:" in tickbench(quick_project, command, code=1)


def test_the_attempt_says_why_it_failed(quick_project):
    exit_in(quick_project, "procedure")
    run_jobs(quick_project, code=1)
    assert "it called sys.exit()" in tickbench(quick_project, "status")
