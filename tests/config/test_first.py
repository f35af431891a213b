"""The first study's comparison of servers, and the first contact, on the strict stand-ins."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.config.first import STUDY, study_on_stand_ins
from tickbench.planning.planner import make_plan
from tickbench.planning.sources import Sources

FIRST_CONTACT = [sys.executable, "-m", "tickbench.commands.first_contact"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    with study_on_stand_ins(tmp_path_factory.mktemp("study")) as project_and_config:
        yield project_and_config


def test_the_small_scale_has_every_experiment_of_the_study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    whole, small = (make_plan(Sources(files=files)) for files in (STUDY[:1], STUDY))
    assert [each.name for each in small.experiments] == [each.name for each in whole.experiments]
    assert all(trial.params.get("mobs", 0) <= 40 for trial in small.trials.values())
    assert all(trial.params.get("radius", 0) <= 64 for trial in small.trials.values())


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for Gradle is a script")
def test_paper_folia_and_shreddedpaper_go_from_download_to_summary(study):
    project, config = study
    project.call("tickbench", "run", "--only", "spread", *config)
    rows = project.by("server")
    assert {name: row["reason"] for name, row in rows.items()} == dict.fromkeys(
        ["c2me-lux", "paper", "folia", "shreddedpaper"], ""
    )
    assert rows["folia"]["regions"] == "2.0"
    assert [row["metric"] for row in project.table("verdicts")] == ["worst_group_mspt"] * 2
    assert "## spread" in project.summary


def test_first_contact_does_nothing_until_a_person_agrees(tmp_path):
    done = subprocess.run(FIRST_CONTACT, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "ACCEPT_EULA=true" in done.stderr


@pytest.mark.slow
def test_first_contact_has_a_row_for_each_server_whatever_became_of_the_others(study, tmp_path):
    project, config = study
    keys = yaml.safe_load(Path(config[-1]).read_bytes())
    keys["servers"] = {"paper": keys["servers"]["paper"]}
    keys["amend"] = {"first-contact": {"servers": ["paper-older", "paper"]}}
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(keys))
    command = [*FIRST_CONTACT, "--accept-eula", "--configfile", "mine.yaml"]
    done = subprocess.run(
        command, cwd=tmp_path, env=project.environment, capture_output=True, text=True
    )
    older, current = ([c.strip() for c in row.split("|")] for row in done.stdout.splitlines()[2:])
    assert done.returncode == 1
    assert older[1:6] == ["paper-older", "paper", "1.21.4", "0", "1"]
    assert "no Minecraft version '1.21.4'" in older[6]
    assert (current[1], current[5:7]) == ("paper", ["0", ""]), done.stderr
    assert int(current[4]) > 10
