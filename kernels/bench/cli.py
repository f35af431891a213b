"""The command line, and the JSON file it writes."""

import argparse
import json
import os
import re
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

from kernels.bench.host import describe_host
from kernels.bench.paths import measure_paths, read_map
from kernels.bench.peers import NEEDED
from kernels.bench.push import measure_push
from kernels.bench.standings import standings
from kernels.bench.storage import measure_storage, read_sample
from kernels.bench.timing import Record, WrongResultError
from kernels.gpu import GpuUnavailableError, device

FORMAT = 1
BENCHMARKS: dict[str, Callable[..., Record]] = {"push": measure_push, "paths": measure_paths}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        "python -m kernels.bench", description="Times a kernel beside its baseline."
    )
    parser.add_argument("benchmark", choices=[*BENCHMARKS, "storage"])
    parser.add_argument("--sizes", choices=("quick", "study"), default="quick")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.json")
    parser.add_argument("--sample", type=Path, metavar="FILE.npz", help="a world's, for storage")
    parser.add_argument("--map", type=Path, metavar="FILE.npy", help="one more, for paths")
    parser.add_argument("--peers", action="store_true", help="also time libraries and limits")
    options = parser.parse_args(arguments)
    if options.map and options.benchmark != "paths":
        parser.error("only paths takes --map")
    if options.peers and options.benchmark == "storage":
        parser.error("storage has no peers")
    if options.peers and options.benchmark == "paths" and not all(map(find_spec, NEEDED)):
        parser.error(f"--peers needs {' and '.join(NEEDED)}: pip install -e '.[peers]'")
    extras: Record = {"peers": True} if options.peers else {}
    if (options.benchmark == "storage") != bool(options.sample):
        parser.error("storage needs --sample, and the other benchmarks take none")
    if options.out.is_dir():
        parser.error(f"--out must name a file; {options.out} is a folder")
    if options.out.exists() and not _is_a_result(options.out):
        parser.error(f"{options.out} holds no benchmark's result, and so will not be replaced")
    try:
        options.out.parent.mkdir(parents=True, exist_ok=True)
        sample = read_sample(options.sample) if options.sample else None
        extras |= {"own_map": read_map(options.map)} if options.map else {}
    except OSError as error:
        parser.error(f"cannot write {options.out}: {error}")
    except ValueError as error:
        parser.error(str(error))

    quick = options.sizes == "quick"
    try:
        if sample:
            results = measure_storage(sample, quick)
        else:
            results = _mobs(options.benchmark, quick, extras)
    except WrongResultError as error:
        print(f"Wrong result, so nothing was written: {error}", file=sys.stderr)
        return 1
    header = {"format": FORMAT, "benchmark": options.benchmark, "sizes": options.sizes}
    _write_atomically(options.out, {**header, "host": describe_host(), **results})
    if options.peers:
        print("\n".join(standings(options.benchmark, results["cases"])))
    return 0


def _is_a_result(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.match(rb'\{"format": \d+, "benchmark": "|$', file.read(100)))


def _mobs(benchmark: str, quick: bool, extras: Record) -> Record:
    try:
        gpu = device()
        about_gpu = {"name": gpu.name, "multiprocessors": gpu.multiprocessors, **gpu.versions}
    except GpuUnavailableError as error:
        gpu, about_gpu = None, {"not_run": str(error)}
    return {"gpu": about_gpu, **BENCHMARKS[benchmark](quick, gpu, **extras)}


def _write_atomically(path: Path, content: object) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_text(json.dumps(content, allow_nan=False) + "\n", encoding="utf-8")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
