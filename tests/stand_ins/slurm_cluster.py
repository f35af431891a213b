"""A real SLURM cluster of one node that belongs to one test run.

It has a network of its own, with loopback alone: nothing reaches it, and its jobs reach nothing.
"""

import contextlib
import os
import re
import secrets
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

from tickbench.system.child import Child

_SECONDS = 60
_CLIENTS = ("sacct", "sacctmgr", "sbatch", "scancel", "scontrol", "sinfo", "squeue", "srun")
# SLURM resolves no address at all unless there is one besides 127.0.0.1.
_LOOPBACK_UP = 'ip link set lo up && ip address add 127.0.0.2/8 dev lo && exec "$@"'
_CONFIG = """\
ClusterName=tickbench-test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={folder}/munge.sock
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
SlurmdParameters=config_overrides
MinJobAge=3600
# As on most clusters, jobs share nodes, and get only the cores and memory that they ask for.
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
TaskPlugin=task/affinity
DefMemPerCPU=100
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs={cores} RealMemory={memory_mb}
PartitionName=all Nodes=node Default=YES State=UP
"""


@dataclass(frozen=True)
class Cluster:
    programs: Path
    cores: int = psutil.cpu_count()
    memory_mb: int = 4000

    @property
    def environment(self) -> dict[str, str]:
        return {"PATH": f"{self.programs}{os.pathsep}{os.environ['PATH']}"}

    def ask(self, client: str, *arguments: str) -> str:
        command = [self.programs / client, *arguments]
        return subprocess.run(command, capture_output=True, text=True).stdout

    def jobs(self) -> list[dict[str, str]]:
        """All that were ever submitted."""
        lines = self.ask("scontrol", "--oneliner", "show", "jobs").splitlines()
        return [dict(re.findall(r"(\w+)=(\S*)", line)) for line in lines if "JobId=" in line]


@contextlib.contextmanager
def slurm_cluster() -> Iterator[Cluster]:
    search = f"{os.environ['PATH']}{os.pathsep}/usr/sbin"
    names = ("munged", "slurmctld", "slurmd", *_CLIENTS)
    found = {name: shutil.which(name, path=search) for name in names}
    if sys.platform != "linux" or not all(found.values()):
        pytest.skip("SLURM is not installed: see .ci/install-slurm")
    if os.geteuid() != 0:
        pytest.skip("only root can start a SLURM cluster")
    own_network = ["unshare", "--net", "sh", "-c", _LOOPBACK_UP, "sh"]
    if subprocess.run([*own_network, "true"]).returncode != 0:
        pytest.skip("this machine cannot make a network namespace")

    with contextlib.ExitStack() as stack:
        # A socket's path may have only about 100 characters.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm-")))
        cluster, config, log = Cluster(folder / "bin"), folder / "slurm.conf", folder / "log"
        host = socket.gethostname().split(".")[0]
        config.write_text(_CONFIG.format(folder=folder, host=host, **vars(cluster)))
        for name in ("bin", "spool", "state"):
            (folder / name).mkdir()
        folder.chmod(0o711)
        key = folder / "munge.key"
        key.touch(0o600)
        key.write_bytes(secrets.token_bytes(128))

        def start(*command: str) -> Child:
            return stack.enter_context(Child(command, folder=folder, log=log))

        def wait_until(condition) -> None:
            deadline = time.monotonic() + _SECONDS
            while not condition():
                if time.monotonic() > deadline:
                    pytest.fail(f"SLURM did not start or stop:\n{log.read_text()[-3000:]}")
                time.sleep(0.2)

        munged = start(
            *own_network,
            found["munged"],
            "--foreground",
            f"--key-file={key}",
            f"--socket={folder}/munge.sock",
            f"--pid-file={folder}/munged.pid",
            f"--seed-file={folder}/munge.seed",
        )
        wait_until((folder / "munge.sock").exists)
        network = f"--net=/proc/{munged.process.pid}/ns/net"
        inside = ["nsenter", network, "env", f"SLURM_CONF={config}"]
        for name in _CLIENTS:
            script = cluster.programs / name
            script.write_text(f'#!/bin/sh\nexec {shlex.join([*inside, found[name]])} "$@"\n')
            script.chmod(0o755)
        start(*inside, found["slurmctld"], "-D")
        start(*inside, found["slurmd"], "-D", "-N", "node")
        wait_until(lambda: cluster.ask("sinfo", "--noheader", "--format=%T").strip() == "idle")
        try:
            yield cluster
        finally:
            # Jobs are not the daemons' descendants, so SLURM itself must end them.
            cluster.ask("scancel", "--partition=all")
            wait_until(lambda: not cluster.ask("squeue", "--noheader"))
