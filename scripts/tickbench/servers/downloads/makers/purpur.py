"""Purpur."""

import functools

from pydantic import AliasPath, BaseModel, Field

from tickbench.base.errors import UserError
from tickbench.servers.downloads import web
from tickbench.servers.downloads.choices import choose_build, choose_minecraft
from tickbench.servers.downloads.requests import LATEST, Apis, Artifact, ServerRequest


class _Project(BaseModel):
    versions: list[str]
    current: str | None = Field(None, validation_alias=AliasPath("metadata", "current"))
    """What its download page offers. A higher version is still in the making."""


class _Version(BaseModel):
    """A version in Purpur's API. Its `latest` build may be experimental, or absent."""

    builds: list[int] = Field(validation_alias=AliasPath("builds", "all"))


class _Build(BaseModel):
    md5: str | None = None
    result: str = "SUCCESS"
    kind: str | None = Field(None, validation_alias=AliasPath("metadata", "type"))

    @property
    def has_jar(self) -> bool:
        return bool(self.md5) and self.result.upper() == "SUCCESS"

    @property
    def is_stable(self) -> bool:
        return self.has_jar and (self.kind or "").lower() != "experimental"


def resolve(request: ServerRequest, apis: Apis) -> Artifact:
    base = f"{apis.purpur}/{request.project}"

    @functools.cache
    def numbers(minecraft: str) -> list[int]:
        return sorted(web.get_json(f"{base}/{minecraft}", _Version, apis).builds, reverse=True)

    @functools.cache
    def details(minecraft: str, number: int) -> _Build:
        return web.get_json(f"{base}/{minecraft}/{number}", _Build, apis)

    def newest_stable(minecraft: str) -> int | None:
        return next((n for n in numbers(minecraft) if details(minecraft, n).is_stable), None)

    def newest_whole(minecraft: str) -> int | None:
        return next((n for n in numbers(minecraft) if details(minecraft, n).has_jar), None)

    project, wanted = web.get_json(base, _Project, apis), request.minecraft
    if wanted == LATEST and project.current and project.current in project.versions:
        wanted = project.current
    minecraft = choose_minecraft(request.project, wanted, project.versions, newest_stable)
    owner = f"{request.project} {minecraft}"
    number = choose_build(owner, request.build, numbers(minecraft))
    if request.build == LATEST:
        number = newest_stable(minecraft) or newest_whole(minecraft) or number
    if not (build := details(minecraft, number)).has_jar:
        fault = "as failed" if build.result.upper() != "SUCCESS" else "with no checksum"
        raise UserError(f"{owner} lists build {number} {fault}. Choose another build.")
    return Artifact(
        url=f"{base}/{minecraft}/{number}/download",
        file_name=f"{request.project}-{minecraft}-{number}.jar",
        checksum=f"md5:{build.md5}",
        version=f"{minecraft} build {number}{'' if build.is_stable else ' (experimental)'}",
        minecraft=minecraft,
    )
