"""The memory study's config, and one of its experiments under the real Wrangler."""

import sys

import pytest

from tests.config.second import STUDY, study_on_stand_ins
from tests.stand_ins.workers import make_checkout
from tickbench.planning.planner import make_plan
from tickbench.planning.sources import Sources


@pytest.fixture
def plans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("baseline", "optimised"):
        make_checkout(tmp_path / "checkouts" / name)
    return [make_plan(Sources(files=files)) for files in (STUDY[:1], STUDY)]


def test_the_small_scale_has_every_experiment_and_no_published_figure_of_a_longer_walk(plans):
    whole, small = plans
    assert [each.name for each in small.experiments] == [each.name for each in whole.experiments]
    assert all(trial.params.get("steps", 0) <= 12 for trial in small.trials.values())
    assert all(each.published for each in whole.experiments)
    assert [each.name for each in small.experiments if each.published] == ["restart"]


def test_each_comparison_rests_on_the_restart_check(plans):
    compared = [each for each in plans[0].experiments[1:] if len(each.servers) > 1]
    assert [each.checked_by for each in compared] == [["restart"]] * 4


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the checkouts need links")
def test_a_further_run_goes_from_checkout_to_summary(tmp_path):
    project, config = study_on_stand_ins(tmp_path)
    project.call("tickbench", "run", "--only", "further-second-seed", *config)
    (row,) = project.table()
    assert (row["status"], row["reason"], row["heap_peak_mib"]) == ("ok", "", "42.0")
    assert "## further-second-seed" in project.summary
