import platform

from tickbench.system import host


def test_only_identical_nodes_of_one_cluster_are_one_kind_of_hardware(monkeypatch):
    def kind(node, cluster="big", job="7", processor="fast", cores=8):
        monkeypatch.setattr(platform, "node", lambda: node)
        monkeypatch.setattr(host, "_processor", lambda: processor)
        monkeypatch.setattr(host, "usable_cores", lambda: cores)
        monkeypatch.setenv("SLURM_CLUSTER_NAME", cluster)
        monkeypatch.setenv("SLURM_JOB_ID", job or "")
        if not job:
            monkeypatch.delenv("SLURM_JOB_ID")
        return host.this_host().id

    assert kind("a") == kind("b", job="8")
    different = [
        kind("a"),
        kind("b", processor="slow"),
        kind("b", cores=4),
        kind("b", cluster="other"),
        kind("a", job=None),
        kind("b", job=None),
    ]
    assert len(set(different)) == len(different)
