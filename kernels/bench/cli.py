"""The command line, and the JSON file it writes."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from kernels.bench.host import describe_host
from kernels.bench.paths import measure_paths
from kernels.bench.push import measure_push
from kernels.bench.timing import WrongResultError
from kernels.gpu import GpuUnavailableError, device

FORMAT = 1
BENCHMARKS = {"push": measure_push, "paths": measure_paths}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        "python -m kernels.bench", description="Times a mob kernel beside the study's algorithm."
    )
    parser.add_argument("benchmark", choices=BENCHMARKS)
    parser.add_argument("--sizes", choices=("quick", "study"), default="quick")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.json")
    options = parser.parse_args(arguments)
    if options.out.is_dir():
        parser.error(f"--out must name a file; {options.out} is a folder")
    try:
        options.out.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(f"cannot write {options.out}: {error}")

    try:
        gpu = device()
        about_gpu = {"name": gpu.name, "multiprocessors": gpu.multiprocessors, **gpu.versions}
    except GpuUnavailableError as error:
        gpu, about_gpu = None, {"not_run": str(error)}
    try:
        results = BENCHMARKS[options.benchmark](options.sizes == "quick", gpu)
    except WrongResultError as error:
        print(f"Wrong result, so nothing was written: {error}", file=sys.stderr)
        return 1
    header = {"format": FORMAT, "benchmark": options.benchmark, "sizes": options.sizes}
    _write_atomically(options.out, {**header, "host": describe_host(), "gpu": about_gpu, **results})
    return 0


def _write_atomically(path: Path, content: object) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_text(json.dumps(content, allow_nan=False) + "\n", encoding="utf-8")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
