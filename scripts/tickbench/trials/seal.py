"""Whether an attempt's evidence is still what the attempt left."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from tickbench.base.digests import sha256_of
from tickbench.trials.attempts import FIGURES_CACHE, RECORD, Sealed


def seal_of(folder: Path) -> dict[str, Sealed]:
    files = {file.relative_to(folder).as_posix(): file for file in sorted(folder.rglob("*"))}
    return {
        name: Sealed(size=file.stat().st_size, sha256=sha256_of(file))
        for name, file in files.items()
        if file.is_file() and name not in (RECORD, FIGURES_CACHE)
    }


def breaches(folder: Path, seal: Mapping[str, Sealed]) -> Iterator[str]:
    for name, sealed in seal.items():
        if not (file := folder / name).is_file():
            yield f"{name} is missing"
        elif (size := file.stat().st_size) != sealed.size:
            yield f"{name} has {size:,} bytes, where the attempt left {sealed.size:,}"
        elif sha256_of(file) != sealed.sha256:
            yield f"{name} has changed since the attempt ended"
