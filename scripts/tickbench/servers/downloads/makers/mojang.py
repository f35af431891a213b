"""The vanilla server."""

import hashlib

import httpx
from pydantic import AliasPath, BaseModel, Field

from tickbench.base.errors import UserError
from tickbench.servers.downloads import web
from tickbench.servers.downloads.choices import choose_minecraft
from tickbench.servers.downloads.problems import shown
from tickbench.servers.downloads.requests import LATEST, Apis, Artifact, ServerRequest


class _File(BaseModel):
    url: str
    sha1: str


class _Version(_File):
    id: str


class _Manifest(BaseModel):
    latest: str = Field(validation_alias=AliasPath("latest", "release"))
    versions: list[_Version]


class _Details(BaseModel):
    downloads: dict[str, _File]
    java: int | None = Field(None, validation_alias=AliasPath("javaVersion", "majorVersion"))


def resolve(request: ServerRequest, apis: Apis) -> Artifact:
    if request.build != LATEST:
        raise UserError(f"Mojang's server has no builds, so leave out '{request.build}'.")
    manifest = web.get_json(f"{apis.mojang}/mc/game/version_manifest_v2.json", _Manifest, apis)
    versions = {version.id: version for version in manifest.versions}
    wanted = manifest.latest if request.minecraft == LATEST else request.minecraft
    minecraft = choose_minecraft("Mojang", wanted, versions)
    details = _details(versions[minecraft], apis)
    if not (server := details.downloads.get("server")):
        raise UserError(f"Mojang offers no server for Minecraft {minecraft}.")
    return Artifact(
        url=server.url,
        file_name=f"minecraft-server-{minecraft}.jar",
        checksum=f"sha1:{server.sha1}",
        version=minecraft,
        minecraft=minecraft,
        java=details.java,
    )


def _details(version: _Version, apis: Apis) -> _Details:
    body = web.get(version.url, apis, httpx.Response.read)
    if (found := hashlib.sha1(body).hexdigest()) != version.sha1:
        raise UserError(
            f"{shown(version.url)} has the wrong checksum: expected sha1:{version.sha1}, "
            f"but saw sha1:{found}."
        )
    return web.parse(body, _Details, version.url)
