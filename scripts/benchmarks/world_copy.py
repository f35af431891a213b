"""A trial's copy of a 10 GB world, beside a plain copy, on the file system of a folder.

python -m benchmarks.world_copy FOLDER
"""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from tickbench.servers.originals import Original

WAYS = {
    "a plain copy": lambda world, copy: shutil.copytree(world, copy, copy_function=plain_copy),
    "a trial's copy": lambda world, copy: Original(world).copy_to(copy),
}


def plain_copy(source, target):
    Path(target).write_bytes(Path(source).read_bytes())  # shutil may share blocks too


def main(parent):
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        world, copy, region = Path(folder, "world"), Path(folder, "copy"), os.urandom(8_000_000)
        (world / "region").mkdir(parents=True)
        for number in range(1_250):
            (world / f"region/r.{number}.0.mca").write_bytes(region)
        for name, way in [*WAYS.items()] * 2:
            os.sync()
            free, start = shutil.disk_usage(folder).free, time.perf_counter()
            way(world, copy)
            seconds, taken = time.perf_counter() - start, free - shutil.disk_usage(folder).free
            print(f"{name}: {seconds:.2f} s and {taken / 1e6:,.0f} MB", flush=True)
            shutil.rmtree(copy)


if __name__ == "__main__":
    main(*sys.argv[1:])
