import pytest

from tests.project import SMALL_LOAD, wait_for


@pytest.mark.slow
def test_a_search_killed_midway_resumes_and_repeats_no_probe(project):
    # Generous enough for any machine, so that the sizes tried do not depend on its speed.
    budget = {"budget_ms": 10_000, "min_tps": 0.1}
    params = {key: value for key, value in SMALL_LOAD.items() if key != "mobs"} | budget
    params |= {"of": "mobs", "start": 2, "most": 8, "client": "light"}
    project.configure(
        {"name": "e", "kind": "capacity", "servers": ["s"], "repeats": 2, "params": params},
        servers={"s": {"type": "flying-squid"}},
        checks={"bot_cores": 99},
    )
    assert [trial.split("/")[2] for trial in project.pending()] == ["mobs-2"]
    workflow = project.start("snakemake", "-j1", "results/SUMMARY.md")
    wait_for(lambda: len(project.attempts()) == 2, workflow)
    workflow.kill()
    workflow.communicate()
    wait_for(lambda: not project.processes())
    assert [trial.split("/")[2] for trial in project.pending()] == ["mobs-4"]

    project.run()
    assert [(row["config"], row["repeat"], row["status"]) for row in project.table("attempts")] == [
        ("mobs-2", "1", "ok"),
        ("mobs-4", "1", "failed"),
        ("mobs-4", "1", "ok"),
        ("mobs-8", "1", "ok"),
        ("mobs-8", "2", "ok"),
    ]
    assert "s holds **8 × villager** in 1 pen with wandering players" in project.summary
    assert (project.folder / "results/charts/e.probes.png").is_file()
    assert "Nothing to be done" in project.run()
