"""The machine that a trial ran on."""

import functools
import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

import psutil
from pydantic import BaseModel

from tickbench.base.digests import digest_of
from tickbench.base.machine import usable_cores


class Host(BaseModel, frozen=True):
    machine: str
    """A digest of its name, so that results can be shared."""
    processor: str
    cores: int
    """Logical cores that tickbench may use."""
    memory_gib: int
    system: str
    cluster: str | None = None
    """A digest of the name of the SLURM cluster that it is a node of."""

    @property
    def id(self) -> str:
        """Identifies the hardware. Only the identical nodes of one cluster share an id."""
        return _id_of(self.cluster or self.machine, self.processor, self.cores, self.memory_gib)

    @property
    def site(self) -> str:
        """Where a run's trials may land: on any node of a cluster, or on one machine."""
        return self.cluster or self.id

    @property
    def is_here(self) -> bool:
        """Whether it is this machine, or a node that this machine can send trials to."""
        return self.site == _own_site() or bool(self.cluster and self.cluster == _near_cluster())

    def __str__(self) -> str:
        return f"{self.processor}, {self.cores} logical cores, {self.memory_gib} GiB, {self.system}"


@functools.cache
def _id_of(*hardware: str | int) -> str:
    return digest_of(hardware, 6)


def this_host() -> Host:
    # A login node may have the cluster's name set too, but has no job.
    cluster = os.environ.get("SLURM_CLUSTER_NAME") if "SLURM_JOB_ID" in os.environ else None
    return Host(
        machine=digest_of(platform.node()),
        processor=_processor(),
        cores=usable_cores(),
        memory_gib=round(psutil.virtual_memory().total / 2**30),
        system=f"{platform.system()} {platform.release()}",
        cluster=digest_of(cluster) if cluster else None,
    )


@functools.cache
def _own_site() -> str:
    return this_host().site


@functools.cache
def _near_cluster() -> str | None:
    if not (scontrol := shutil.which("scontrol")):
        return None
    told = subprocess.run([scontrol, "show", "config"], capture_output=True, text=True, check=False)
    name = re.search(r"^ClusterName *= *(\S+)", told.stdout, re.MULTILINE)
    return digest_of(name[1]) if name else None


def has_gpu() -> bool:
    """Whether a GPU's driver is present. TICKBENCH_GPU=1 or 0 overrules the guess."""
    if told := os.environ.get("TICKBENCH_GPU"):
        return told != "0"
    has_tool = any(map(shutil.which, ("nvidia-smi", "rocm-smi", "amd-smi")))
    return has_tool or Path("/dev/kfd").exists()


def _processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    for line in cpuinfo.read_text(encoding="utf-8").splitlines() if cpuinfo.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
