import json

import pytest

from tests.project import Project, load, wait_for
from tests.stand_ins.slurm_cluster import slurm_cluster
from tickbench.base import paths

pytestmark = pytest.mark.slow
# The test cluster keeps no accounts, which `sacct` would need.
ON_SLURM = (
    "--workflow-profile=slurm",
    "--slurm-status-command=squeue",
    "--slurm-init-seconds-before-status-checks=2",
)


@pytest.fixture
def cluster():
    pytest.importorskip("snakemake_executor_plugin_slurm", reason="needs the extra 'slurm'")
    with slurm_cluster() as started:
        yield started


def test_each_trial_has_a_whole_node_and_all_else_stays_local(cluster, tmp_path):
    project = Project(tmp_path, **cluster.environment)
    project.configure(
        load("e", ["squid"], repeats=2, client="light"), servers={"squid": {"type": "flying-squid"}}
    )
    cluster.ask("scontrol", "update", "PartitionName=all", "State=DOWN")
    workflow = project.start("tickbench", "run", *ON_SLURM, "-j2")
    try:
        # Both wait in the queue at once, so a second node would have taken one.
        wait_for(lambda: len(cluster.jobs()) == 2, workflow)
        # The nodes go by the saved plan.
        (project.folder / paths.OWN_CONFIG).write_text("no_such_key: 1")
        cluster.ask("scontrol", "update", "PartitionName=all", "State=UP")
        output = workflow.communicate(timeout=900)[0]
    finally:
        workflow.kill()
    assert workflow.returncode == 0, output
    assert "Of 2 trials: 2 ok" in project.summary

    jobs = cluster.jobs()
    assert [job["Comment"].startswith("rule_run_trial") for job in jobs] == [True, True]
    for job in jobs:
        assert (job["JobState"], job["OverSubscribe"]) == ("COMPLETED", "NO")
        assert f"mem={cluster.memory_mb}M" in job["TRES"]
    records = [json.loads((each / "attempt.json").read_bytes()) for each in project.attempts()]
    assert [record["host"]["cores"] for record in records] == [cluster.cores] * 2
    assert all(record["host"]["cluster"] for record in records)
    run = json.loads((project.folder / "results/run.json").read_bytes())
    assert {record["run"] for record in records} == {run["id"]}
    assert not project.processes()
