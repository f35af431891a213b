"""Figures and validity, from made-up evidence and from the study's runs."""

import json

import pytest

from tests.derived import (
    cells,
    comparisons_of,
    outcomes_of,
)
from tests.kinds.chunkgen.attempts import (
    CORES,
    RUNNING,
    SAVE_SECONDS,
    STARTED,
    config,
    finished,
    store_attempt,
)
from tests.worlds.writing import write_region
from tickbench.base.errors import UserError

COMPILED = "OpenCL codegen for world minecraft:overworld finished in 1.2 s"


@pytest.fixture
def outcome_of(plan_of):
    def reduce(params=None, **evidence):
        plan = plan_of(config(["base"], repeats=1, **params or {}))
        store_attempt(*plan.trials.values(), **evidence)
        return outcomes_of(plan)[0]

    return reduce


def test_figures(outcome_of):
    outcome = outcome_of(seconds=50, uses_opencl=True, console=COMPILED)
    assert (outcome.status, outcome.assessment.warnings) == ("ok", [])
    figures = outcome.assessment.figures
    assert figures["chunks_per_second"] == pytest.approx(16641 / 50)
    assert figures["cores_busy"] == pytest.approx(CORES)
    assert figures["cpu_s_per_chunk"] == pytest.approx(CORES * 50 / 16641, rel=0.001)
    assert figures["save_s"] == SAVE_SECONDS


@pytest.mark.parametrize(
    ("evidence", "reason"),
    [
        ({"full_chunks": 16640}, "only 16,640 of 16,641 chunks are full on disk"),
        ({"damage": "r.0.0.mca, chunk 1,2: cut"}, "cannot be read: r.0.0.mca, chunk 1,2"),
        ({"said": []}, "did not start"),
        ({"said": [STARTED, RUNNING]}, "9,511 of 16,641 chunks at cap_seconds"),
        ({"said": [STARTED, RUNNING, "[Chunky] Task stopped for world."]}, "stopped its task"),
        ({"said": [STARTED, finished(4225)]}, "processed 4,225 chunks, where the square has"),
        ({"params": {"warmup_radius": 64}}, "in the 'warm-up' phase"),
        ({"seconds": 0}, "too soon to be timed"),
        ({"replies": ["Unknown or incomplete command"]}, "a command was refused"),
        ({"uses_opencl": True}, "does not show that the GPU mod"),
        (
            {"uses_opencl": True, "console": f"No OpenCL devices found\n{COMPILED}"},
            "fell back to the CPU",
        ),
        (
            {"uses_opencl": True, "console": f"OpenCL codegen for world a:b failed\n{COMPILED}"},
            "fell back to the CPU",
        ),
    ],
)
def test_each_reason_for_invalid(outcome_of, evidence, reason):
    outcome = outcome_of(**evidence)
    assert outcome.status == "invalid"
    assert reason in outcome.reason


def test_a_short_square_gets_a_warning(outcome_of):
    assert "raise radius" in outcome_of(seconds=0.4).assessment.warnings[0]


def test_servers_that_cannot_generate_are_refused(plan_of, tmp_path):
    settings = config(["base"])
    write_region(tmp_path / "mine" / "region", {})
    (tmp_path / "mine" / "level.dat").touch()
    settings["servers"]["base"]["world"] = "mine"
    with pytest.raises(UserError, match="a world of its own"):
        plan_of(settings)
    settings["server_types"] = {"bare": {"extends": "minestom", "can": []}}
    settings["servers"]["base"] = {"type": "bare"}
    with pytest.raises(UserError, match="needs Chunky"):
        plan_of(settings)


@pytest.mark.parametrize(
    ("statuses", "of_means", "geometric", "verdict"),
    [({"used"}, 15.1, 15.3, "inconclusive"), ({"used", "outlier"}, 12.0, 11.1, "better")],
)
def test_the_studys_figures(shared, plan_of, statuses, of_means, geometric, verdict):
    """It divides arithmetic means. Ours are geometric and of whole rounds, which differs."""
    published = json.loads((shared / "study" / "published.json").read_bytes())["chunkgen"]
    runs = {(run["config"], run["rep"]): run for run in published if run["series"] == "speed"}
    plan = plan_of(config(["vanilla", "c2me", "c2me-ocl"]))
    for trial in plan.trials.values():
        if (run := runs[trial.server.name, trial.repeat])["status"] in statuses:
            store_attempt(trial, run["gen_wall_s"])
    vanilla, c2me, opencl = (cell.means()["chunks_per_second"] for cell in cells(plan))
    assert [round(x, 1) for x in (vanilla, c2me / vanilla, opencl / vanilla)] == [
        22.8,
        of_means,
        20.9,
    ]
    assert [(round(c.ratio.value, 1), c.verdict) for c in comparisons_of(plan)] == [
        (geometric, verdict),
        (20.9, "better"),
    ]
