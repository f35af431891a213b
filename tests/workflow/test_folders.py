"""A project works wherever it lies."""

import sys

import pytest

from tests.in_process import run_jobs
from tests.project import Project, load, quick
from tests.stand_ins.jars import build_stand_in

pytestmark = pytest.mark.slow


@pytest.mark.skipif(sys.platform != "linux", reason="only there does a JVM go by the locale")
def test_a_path_that_is_not_ascii_works_under_the_c_locale(tmp_path):
    project = Project(tmp_path, LC_ALL="C")
    project.configure(load("e", ["s"], client="light"), servers={"s": quick()})
    run_jobs(project)
    assert project.table()[0]["status"] == "ok"


def test_paper_runs_in_a_project_whose_path_has_a_plus(tmp_path, java, minestom_jar):
    project = Project(tmp_path / "c++")
    paper = quick("paper", jar=str(build_stand_in("paper", java, minestom_jar, tmp_path)))
    # The stand-in holds nothing of Mojang's, so this accepts nothing.
    project.configure(load("e", ["s"], client="light"), servers={"s": paper}, accept_eula=True)
    run_jobs(project)
    assert project.table()[0]["status"] == "ok"
