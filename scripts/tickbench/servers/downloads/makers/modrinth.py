"""Mods and plugins."""

import json
import re
from collections.abc import Iterable
from urllib.parse import quote, urlencode

from pydantic import AliasPath, AwareDatetime, BaseModel, Field

from tickbench.base.errors import UserError
from tickbench.servers.downloads import web
from tickbench.servers.downloads.choices import choose_minecraft, listing, no_such, releases_first
from tickbench.servers.downloads.requests import LATEST, Apis, Artifact, ModrinthRequest

# Whose files a server also loads, best first. Folia refuses a plugin that is not marked for it.
_ALSO_LOADS = {
    "spigot": ["bukkit"],
    "paper": ["spigot", "bukkit"],
    "purpur": ["paper", "spigot", "bukkit"],
    "quilt": ["fabric"],
}
_PROJECTS_AT_ONCE = 100  # which keeps the address short


class _File(BaseModel):
    url: str
    filename: str
    primary: bool = False
    sha512: str = Field(validation_alias=AliasPath("hashes", "sha512"))


class _Version(BaseModel):
    id: str
    version_number: str
    version_type: str
    date_published: AwareDatetime
    loaders: list[str]
    game_versions: list[str]
    files: list[_File]


class _VersionOfFile(BaseModel):
    project_id: str


class _Project(BaseModel):
    id: str
    server_side: str = "unknown"


def project_of(sha512: str, urls: Iterable[str], apis: Apis) -> str | None:
    """The id of the project that published a file, if Modrinth has it."""
    for url in urls:
        if found := re.match(r"https://cdn\.modrinth\.com/data/([A-Za-z0-9]{8})/versions/", url):
            return found[1]
    try:
        url = f"{apis.modrinth}/version_file/{sha512}?algorithm=sha512"
        return web.get_json(url, _VersionOfFile, apis).project_id
    except web.NotFound:
        return None


def for_clients_only(projects: Iterable[str], apis: Apis) -> set[str]:
    """The projects among these that, by their authors' word, no server supports."""
    ids, found = sorted(set(projects)), set()
    for start in range(0, len(ids), _PROJECTS_AT_ONCE):
        query = urlencode({"ids": json.dumps(ids[start : start + _PROJECTS_AT_ONCE])})
        reply = web.get_json(f"{apis.modrinth}/projects?{query}", list[_Project], apis)
        found |= {each.id for each in reply if each.server_side == "unsupported"}
    return found


def resolve(request: ModrinthRequest, apis: Apis) -> Artifact:
    loaders = [request.loader, *_ALSO_LOADS.get(request.loader, [])]
    minecraft, versions = _fitting_versions(request, loaders, apis)
    by_loader = [[each for each in versions if loader in each.loaders] for loader in loaders]
    owner = f"{request.project} for {request.loader} on Minecraft {minecraft}"
    version = _choose(owner, request.version, by_loader)
    file = next((file for file in version.files if file.primary), version.files[0])
    return Artifact(
        url=file.url,
        file_name=file.filename,
        checksum=f"sha512:{file.sha512}",
        version=version.version_number,
        minecraft=minecraft,
    )


def _fitting_versions(
    request: ModrinthRequest, loaders: list[str], apis: Apis
) -> tuple[str, list[_Version]]:
    project, loader, minecraft = request.project, request.loader, request.minecraft
    if minecraft != LATEST and (
        versions := _versions(project, apis, loaders=loaders, game_versions=[minecraft])
    ):
        return minecraft, versions
    # The whole list is long, but only it tells which loaders and game versions there are.
    everything = _versions(project, apis)
    if not (versions := [version for version in everything if {*loaders} & {*version.loaders}]):
        existing = sorted(each for version in everything for each in version.loaders)
        raise no_such(project, "file for the loader", loader, existing)
    games = releases_first(each for version in versions for each in version.game_versions)
    minecraft = choose_minecraft(f"{project} for {loader}", minecraft, games)
    return minecraft, [version for version in versions if minecraft in version.game_versions]


def _versions(project: str, apis: Apis, **filters: list[str]) -> list[_Version]:
    """A project's versions, newest first."""
    query = urlencode({name: json.dumps(values) for name, values in filters.items()})
    url = f"{apis.modrinth}/project/{quote(project, safe='')}/version?{query}".removesuffix("?")
    try:
        versions = [each for each in web.get_json(url, list[_Version], apis) if each.files]
    except web.NotFound as error:
        raise UserError(
            f"Modrinth has no project '{project}'. Its name is the last part of the address of "
            f"its page. {error}"
        ) from None
    return sorted(versions, key=lambda version: version.date_published, reverse=True)


def _choose(owner: str, wanted: str, by_loader: list[list[_Version]]) -> _Version:
    """The wanted version, for the best loader that has it."""
    versions = [version for group in by_loader for version in group]
    if wanted == LATEST and versions:
        # Some projects publish only alphas.
        return next((each for each in versions if each.version_type == "release"), versions[0])
    for group in by_loader:
        if version := _named(owner, wanted, group):
            return version
    raise no_such(owner, "version", wanted, (each.version_number for each in versions))


def _named(owner: str, wanted: str, versions: list[_Version]) -> _Version | None:
    for version in versions:
        if wanted in (version.id, version.version_number):
            return version
    # A dot continues a token, so that 1.5 does not match 1.5.3.
    token = re.compile(rf"(?<![A-Za-z0-9.])v?{re.escape(wanted)}(?![A-Za-z0-9.])")
    matches = [version for version in versions if token.search(version.version_number)]
    numbers = [version.version_number for version in matches]
    if len(set(numbers)) > 1:
        raise UserError(
            f"'{wanted}' fits several versions of {owner}: {listing(numbers)}. Give one in full."
        )
    return matches[0] if matches else None
