import struct
import subprocess
import sys

import pytest

from tests.project import load, quick, wait_for
from tickbench.base.errors import UserError
from tickbench.base.machine import usable_cores
from tickbench.system.cores import CAN_PIN, allot, linux_cpus, pinned_to, windows_cpus

needs_two = pytest.mark.skipif(not CAN_PIN or usable_cores() < 2, reason="needs two cores to pin")


@pytest.fixture(params=["linux", "windows"])
def hybrid(request, tmp_path):
    """Two performance cores of two threads each, then two efficiency cores."""
    if request.param == "windows":
        entries = [(0, 0, 1), (1, 0, 1), (2, 2, 1), (3, 2, 1), (4, 4, 0), (5, 5, 0)]
        return windows_cpus(b"".join(struct.pack("<I8xHBB2xB13x", 32, 0, *e) for e in entries))
    files = {"cpu_atom/cpus": "4-5"}
    for cpu, siblings in enumerate(["0-1", "0-1", "2,3", "2,3", "4", "5"]):
        files[f"system/cpu/cpu{cpu}/topology/thread_siblings_list"] = siblings
        files[f"system/cpu/cpu{cpu}/cpufreq/cpuinfo_max_freq"] = 5_300_000 - 100_000 * (cpu // 2)
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    return linux_cpus(range(6), tmp_path)


def test_whole_fast_cores_come_first_and_bots_keep_off_their_siblings(hybrid):
    assert [tuple(dict(allot(count, hybrid)).values()) for count in (1, 2, 3, 5, 6)] == [
        ([0], [2, 3, 4, 5], True),
        ([0, 2], [4, 5], True),
        ([0, 2, 4], [5], False),
        ([0, 1, 2, 4, 5], [3], False),
        ([0, 1, 2, 3, 4, 5], [0, 1, 2, 3, 4, 5], False),
    ]


@needs_two
def test_a_child_inherits_the_pinning_and_we_get_our_cores_back():
    before, chosen = usable_cores(), allot(1).server
    with pinned_to(chosen):
        ask = "import psutil; print(psutil.Process().cpu_affinity())"
        assert subprocess.check_output([sys.executable, "-c", ask], text=True) == f"{chosen}\n"
    assert usable_cores() == before


@needs_two
def test_more_cores_than_exist_are_refused(plan_of):
    sweep = load("e", ["s"], matrix={"cores": [1, usable_cores() + 1]})
    with pytest.raises(UserError, match=f"and this machine has {usable_cores()}"):
        plan_of({"servers": {"s": {"type": "minestom"}}, "experiments": [sweep]})


@needs_two
@pytest.mark.slow
def test_a_real_server_and_its_bots_are_pinned_apart(project):
    servers = {"s": quick(threads="all")}
    project.configure(load("e", ["s"], cores=1, window_seconds=3), servers=servers)
    workflow = project.start("snakemake", "-j1", "results/SUMMARY.md")
    bots = wait_for(lambda: project.process_running("swarm.js"), workflow).cpu_affinity()
    server = project.process_running("server.jar").cpu_affinity()
    assert workflow.communicate()[0] and workflow.returncode == 0
    assert len(server) == 1
    assert not set(server) & set(bots)
    (row,) = project.table()
    assert row["status"] == "ok"
    assert "Using 1 tick threads" in (project.folder / row["evidence"] / "console.log").read_text()
