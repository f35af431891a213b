"""`tickbench heap` beside NetBeans' heap reader, Maven's org-netbeans-lib-profiler.

    python -m benchmarks.heap speed JAR FOLDER [--records N]
    python -m benchmarks.heap sizes JAR DUMP

`speed` makes a dump of 1 GiB and one of a tenth. `sizes` compares the retained sizes of NetBeans'
200 largest objects, with NetBeans' sizes of objects, and with soft references holding nothing.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import numpy as np

from tickbench.heap import dominators
from tickbench.heap.graph import NULL
from tickbench.heap.hprof import _Reader, read_hprof
from tickbench.heap.hprof_file import HprofFile
from tickbench.heap.java_classes import JavaClass
from tickbench.heap.java_types import Layout
from tickbench.servers.tools import java_program

HERE = Path(__file__).parent
AS_NETBEANS = Layout(header=16, reference=8, array_header=24, alignment=1)


def peer(jar: Path, dump: Path) -> list[str | Path]:
    shutil.rmtree(f"{dump}.nbcache", ignore_errors=True)
    return [java_program(), "-cp", jar, HERE / "PeerRetained.java", dump, "200"]


def timed(command: list[str | Path]) -> str:
    start = time.monotonic()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert not status
    cpu = usage.ru_utime + usage.ru_stime
    return f"{time.monotonic() - start:.1f} s, {cpu:.1f} s of CPU, {usage.ru_maxrss >> 10:,} MiB"


def speed(jar: Path, folder: Path, records: int) -> None:
    for count in (records // 10, records):
        if not (dump := folder / f"{count}.hprof").exists():
            subprocess.run([java_program(), "-Xmx4G", HERE / "BigHeap.java", str(count), dump])
        print(f"{dump.stat().st_size >> 20:,} MiB, about {6 * count:,} objects")
        print("  ours:", timed([Path(sys.executable).with_name("tickbench"), "heap", dump]))
        print("  NetBeans:", timed(peer(jar, dump)), flush=True)


def sizes(jar: Path, dump: Path) -> None:
    addresses = _Reader(HprofFile(dump))._list()
    with mock.patch.object(JavaClass, "extends", return_value=False):  # no reference is soft
        graph = read_hprof(dump, AS_NETBEANS)
    numbers, parents, joins = dominators.search(graph.edges._replace(stacks=NULL))
    retained = np.zeros(len(parents), np.int64)
    retained[numbers[numbers >= 0]] = graph.sizes[numbers >= 0]
    dominators.add_up(dominators.dominators(parents, joins), retained)
    rows = [row.split() for row in subprocess.check_output(peer(jar, dump), text=True).splitlines()]
    errors = []
    for address, theirs, name in rows:
        # To NetBeans a class is an object that retains its static fields.
        if addresses[node := np.searchsorted(addresses[:-1], int(address))] == int(address):
            errors.append(abs((ours := retained[numbers[node]]) / int(theirs) - 1))
            if errors[-1] > 0.01:
                print(f"{name}: {ours:,} against {int(theirs):,}")
    within = sum(error <= 0.01 for error in errors)
    print(
        f"{within} of {len(errors)} agree within 1%. The median error is {np.median(errors):.3%}."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("what", choices=["speed", "sizes"])
    parser.add_argument("jar", type=Path)
    parser.add_argument("path", type=Path)
    parser.add_argument("--records", type=int, default=2_700_000)
    options = parser.parse_args()
    if options.what == "speed":
        speed(options.jar, options.path, options.records)
    else:
        sizes(options.jar, options.path)
