"""`tickbench run --only`, and the modes that run nothing."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from tests.in_process import tickbench
from tests.quick_project import SERVERS, experiment
from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.planning.planner import make_plan
from tickbench.planning.sources import Sources

STUDIES = [paths.WORKFLOW / "config" / name for name in ("study.yaml", "memory-study.yaml")]


@pytest.fixture
def only(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def plan(names, config, **options):
        if isinstance(config, dict):
            Path("my.yaml").write_text(yaml.safe_dump(config))
        file = config if isinstance(config, Path) else Path("my.yaml")
        return make_plan(Sources(files=[file], only=names), **options)

    return plan


def test_an_experiment_brings_its_check_and_its_world_and_nothing_else(only):
    plan = only(["paper-patch"], STUDIES[0]).chosen
    assert {each.name for each in plan.experiments} == {"shared-world", "paper-jobs", "paper-patch"}
    assert plan.servers.keys() == {"c2me-lux", "paper-built", "paper-poi"}
    assert not plan.benchmarks
    assert plan.trials.keys() < only(None, STUDIES[0]).trials.keys()


def test_the_kernels_of_the_study_need_no_eula(only):
    plan = only(["kernels"], STUDIES[0], for_real=True)
    assert (len(plan.chosen.benchmarks), plan.trials) == (2, {})
    with pytest.raises(UserError, match=r"contain Mojang's: folia\. "):
        only(["region-split"], STUDIES[0], for_real=True)


@pytest.mark.parametrize("typed", ["paper-pach", "Paper-Patch"])
def test_an_unknown_name_gets_the_nearest(only, typed):
    with pytest.raises(UserError, match=f"no experiment '{typed}'. Did you mean 'paper-patch'"):
        only([typed], STUDIES[0])


@pytest.mark.parametrize(
    ("server", "keys"),
    [
        ({"type": "pumpkin-workers", "checkout": "gone"}, {"kind": "exploration"}),
        ({"type": "paper", "jar": "gone.jar"}, {}),
        ({"type": "paper", "from": "gone"}, {}),
        ({"type": "minestom", "source": {"git": "gone", "revision": "HEAD"}}, {}),
        ({"modpack": "gone.mrpack"}, {}),
        ({"type": "minestom"}, {"kind": "gone:KIND"}),
    ],
)
def test_another_experiments_file_is_not_asked_for(only, server, keys):
    config = {
        "servers": {"here": {"type": "minestom"}, "other": server},
        "experiments": [
            {"name": "a", "kind": "load", "servers": ["here"]},
            {"name": "b", "kind": "load", "servers": ["other"]} | keys,
        ],
    }
    plan = only(["a"], config, for_real=True)
    assert [each.name for each in plan.experiments] == ["a"]
    assert plan.left_out == ["Not run, as --only did not name them: b"]
    for names in (["b"], None):
        with pytest.raises(UserError, match="gone"):
            only(names, config)


def test_an_experiment_that_cannot_run_here_is_no_success(only, monkeypatch):
    monkeypatch.setenv("TICKBENCH_GPU", "0")
    config = {
        "servers": {"gpu": {"type": "minestom", "needs_gpu": True}},
        "experiments": [{"name": "a", "kind": "load", "servers": ["gpu"]}],
    }
    with pytest.raises(UserError, match="a cannot run on this machine: gpu needs a GPU"):
        only(["a"], config)


@pytest.mark.slow
def test_one_experiment_after_another_adds_up_to_the_whole(quick_project):
    project, world = quick_project, quick_project.folder / "old world"
    (world / "region").mkdir(parents=True)
    servers = SERVERS | {"w": SERVERS["s"] | {"world": str(world)}, "mojang": {"type": "paper"}}
    a, b = experiment("a", 2, "SEARCH"), experiment("b", 7, servers=["w"])
    project.configure(a, b, experiment("c", servers=["mojang"]), servers=servers)

    def reported():
        return [row["experiment"] for row in project.table()]

    def states():
        rows = json.loads(tickbench(project, "status", "--json"))
        return [f"{row['trial'][0]} {row['status']}" for row in rows]

    project.call("tickbench", "run", "--only", "b")
    assert reported() == ["b"]
    assert "did not name them: a, c" in project.summary
    assert states() == ["a pending", "b ok", "c pending"]

    world.rename(world.with_name("away"))
    (project.folder / "fail").touch()
    assert "tickbench run --only a results/" in project.call("tickbench", "run", "--only=a", code=1)
    (project.folder / "fail").unlink()
    project.call("tickbench", "retry", "a")
    assert reported() == ["a", "a", "b"]
    assert "b is shown as it last ran" in project.summary
    tickbench(project, "report")
    assert "Sizes: 7." in project.summary
    tickbench(project, "check", code=4)

    shutil.move(world.with_name("away"), world)
    assert "MinecraftEULA" in project.call("tickbench", "run", code=1)
    attempts = project.attempts()
    project.configure(a, b, experiment("c"), servers=servers)
    project.run()
    assert (reported(), project.attempts()[:-1]) == (["a", "a", "b", "c"], attempts)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("study", "mode"),
    [(0, "--dag"), (0, "--summary"), (0, "--list-rules"), (1, "-n"), (1, "--rulegraph")],
)
def test_a_mode_that_runs_nothing_asks_for_nothing(project, study, mode):
    output = project.call("tickbench", "run", mode, "--configfile", STUDIES[study])
    assert "run_trial" in output or "results/trials/" in output
    assert ("there is no folder" in output) == bool(study)
    assert not (project.folder / paths.LOCK).exists()
    assert not (project.folder / "results/run.json").exists()


@pytest.mark.slow
def test_a_real_run_still_needs_its_checkout(project):
    output = project.call("tickbench", "run", "--configfile", STUDIES[1], code=1)
    assert "checkout: there is no folder" in output
    assert not (project.folder / "results").exists()
