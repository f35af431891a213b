"""ShreddedPaper and Leaf, whose APIs differ only in what they call the jar."""

from urllib.parse import quote

from pydantic import BaseModel

from tickbench.servers.downloads import web
from tickbench.servers.downloads.choices import choose_build, choose_minecraft
from tickbench.servers.downloads.requests import Apis, Artifact, ServerRequest


class _Project(BaseModel):
    versions: list[str]


class _Version(BaseModel):
    builds: list[int]


class _Download(BaseModel):
    name: str
    sha256: str


class _Build(BaseModel):
    downloads: dict[str, _Download]


def resolve_shreddedpaper(request: ServerRequest, apis: Apis) -> Artifact:
    return _resolve(request, apis, apis.shreddedpaper, jar_key="application")


def resolve_leaf(request: ServerRequest, apis: Apis) -> Artifact:
    return _resolve(request, apis, apis.leaf, jar_key="primary")


def _resolve(request: ServerRequest, apis: Apis, base: str, jar_key: str) -> Artifact:
    url = f"{base}/projects/{request.project}"
    versions = web.get_json(url, _Project, apis).versions
    minecraft = choose_minecraft(request.project, request.minecraft, versions)
    url += f"/versions/{minecraft}"
    builds = web.get_json(url, _Version, apis).builds
    number = choose_build(f"{request.project} {minecraft}", request.build, builds)
    url += f"/builds/{number}"
    downloads = web.get_json(url, _Build, apis).downloads
    if not (jar := downloads.get(jar_key)):
        mismatch = f"expected the field downloads.{jar_key}, but saw {list(downloads)}"
        raise web.unexpected_reply(f"the API for {request.key}", mismatch)
    return Artifact(
        url=f"{url}/downloads/{quote(jar.name)}",
        file_name=jar.name,
        checksum=f"sha256:{jar.sha256}",
        version=f"{minecraft} build {number}",
        minecraft=minecraft,
    )
