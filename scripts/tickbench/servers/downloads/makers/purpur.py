"""Purpur."""

from pydantic import BaseModel

from tickbench.base.errors import UserError
from tickbench.servers.downloads import web
from tickbench.servers.downloads.choices import (
    choose_build,
    choose_minecraft,
    no_such,
    releases_first,
)
from tickbench.servers.downloads.requests import LATEST, Apis, Artifact, ServerRequest


class _Project(BaseModel):
    versions: list[str]


class _Builds(BaseModel):
    """The API sends these numbers as strings."""

    latest: int
    all: list[int]


class _Version(BaseModel):
    builds: _Builds


class _Build(BaseModel):
    md5: str | None


def resolve(request: ServerRequest, apis: Apis) -> Artifact:
    base = f"{apis.purpur}/{request.project}"
    minecraft = request.minecraft
    if minecraft == LATEST:
        minecraft = choose_minecraft(request.project, LATEST, _versions(base, apis))
    try:
        builds = web.get_json(f"{base}/{minecraft}", _Version, apis).builds
    except web.NotFound:
        existing = releases_first(_versions(base, apis))
        raise no_such(request.project, "Minecraft version", minecraft, existing) from None
    owner = f"{request.project} {minecraft}"
    number = choose_build(owner, request.build, builds.all, [builds.latest])
    url = f"{base}/{minecraft}/{number}"
    if not (md5 := web.get_json(url, _Build, apis).md5):
        raise UserError(f"{owner} lists build {number} with no checksum. Choose another build.")
    return Artifact(
        url=f"{url}/download",
        file_name=f"{request.project}-{minecraft}-{number}.jar",
        checksum=f"md5:{md5}",
        version=f"{minecraft} build {number}",
        minecraft=minecraft,
    )


def _versions(url: str, apis: Apis) -> list[str]:
    return web.get_json(url, _Project, apis).versions
