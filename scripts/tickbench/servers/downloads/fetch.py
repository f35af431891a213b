"""Bringing an artifact into the cache, whole and verified or not at all."""

import contextlib
import hashlib
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path

import filelock
import httpx
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TransferSpeedColumn

from tickbench.base import paths
from tickbench.base.digests import digest_of, sha256_of
from tickbench.base.errors import UserError
from tickbench.base.terminal import remark
from tickbench.servers.downloads import web
from tickbench.servers.downloads.problems import shown, write_failure
from tickbench.servers.downloads.requests import AddressRequest, Apis, Artifact


def fetch(artifact: Artifact, apis: Apis) -> Path:
    """The file in the cache. Every checkout shares it, so copy it and leave it unchanged."""
    with _advice_if_gone(artifact):
        return fetch_within(web.UNBOUNDED, artifact, apis)


def fetch_within(bounds: web.Bounds, artifact: Artifact, apis: Apis) -> Path:
    target = _place_of(artifact)
    with _partial_file(artifact) as partial:
        if not target.is_file() or _defect(target, artifact):
            _download(artifact, apis, partial, bounds)
            _keep(partial, target)
    return target


def first_fetch(request: AddressRequest, apis: Apis) -> Artifact:
    """What the address holds now, with its checksum. The cache keeps the file under that."""
    unchecked = Artifact(url=request.url, file_name=request.file_name, version="")
    with _advice_if_gone(unchecked), _partial_file(unchecked) as partial:
        _download(unchecked, apis, partial, web.UNBOUNDED)
        sha256 = sha256_of(partial)
        found = {"checksum": f"sha256:{sha256}", "version": f"SHA-256 {sha256[:12]}"}
        artifact = unchecked.model_copy(update=found)
        _keep(partial, _place_of(artifact))
    return artifact


def _place_of(artifact: Artifact) -> Path:
    return _downloads() / digest_of(artifact.checksum or artifact.url, 32) / artifact.file_name


def _downloads() -> Path:
    return paths.cache() / "downloads"


@contextlib.contextmanager
def _partial_file(artifact: Artifact) -> Iterator[Path]:
    folder = _downloads()
    partial = folder / "download.part"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # With one job at a time, a partial file can only be what a killed job left.
        with filelock.FileLock(folder / "download.lock"):
            partial.unlink(missing_ok=True)
            try:
                yield partial
            finally:
                partial.unlink(missing_ok=True)
    except OSError as error:
        advice = "Set TICKBENCH_CACHE to keep the cache elsewhere."
        raise write_failure(f"{artifact.file_name} to {folder}", error, advice) from None


def _keep(partial: Path, target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    partial.replace(target)


def _download(artifact: Artifact, apis: Apis, partial: Path, bounds: web.Bounds) -> None:
    what = f"{artifact.file_name} from {shown(artifact.url)}"
    remark(f"Downloading {what}")
    web.get(artifact.url, apis, lambda reply: _save(reply, partial, bounds), bounds=bounds)
    if defect := _defect(partial, artifact):
        raise UserError(f"{what} {defect}. It was not kept.")


@contextlib.contextmanager
def _advice_if_gone(artifact: Artifact) -> Iterator[None]:
    try:
        yield
    except web.NotFound as error:
        raise UserError(
            f"{error} If {artifact.file_name} has moved, correct its address, or delete its entry "
            "in the lock file to look it up again."
        ) from None


def _save(response: httpx.Response, file: Path, bounds: web.Bounds) -> None:
    """Writes the body to a file. httpx raises an error if it falls short of its Content-Length."""
    progress = Progress(
        BarColumn(),
        DownloadColumn(),
        TransferSpeedColumn(),
        console=Console(stderr=True),
        redirect_stdout=False,
    )
    with progress, file.open("wb") as stream:
        task = progress.add_task("", total=int(response.headers.get("Content-Length", 0)) or None)
        for chunk in response.iter_bytes():
            stream.write(chunk)
            if stream.tell() > bounds.most_bytes:
                raise UserError(
                    f"{shown(str(response.url))} sent more than the {bounds.most_bytes:,} bytes "
                    "that there is room for."
                )
            progress.update(task, completed=response.num_bytes_downloaded)
        stream.flush()
        os.fsync(stream.fileno())


def _defect(file: Path, artifact: Artifact) -> str | None:
    with file.open("rb") as stream:
        if artifact.checksum is None:
            start = stream.read(60)
            if zipfile.is_zipfile(stream):
                return None
            return f"is not a whole jar: expected a zip file, but saw one that starts {start!r}"
        algorithm = artifact.checksum.partition(":")[0]
        found = f"{algorithm}:{hashlib.file_digest(stream, algorithm).hexdigest()}"
    if found == artifact.checksum:
        return None
    return f"has the wrong checksum: expected {artifact.checksum}, but saw {found}"
