"""Fabric's server launcher, which the API makes for a game, a loader and an installer."""

from urllib.parse import quote

from pydantic import BaseModel

from tickbench.servers.downloads import web
from tickbench.servers.downloads.choices import choose, choose_minecraft, no_such, releases_first
from tickbench.servers.downloads.requests import LATEST, Apis, Artifact, ServerRequest


class _Version(BaseModel):
    version: str
    stable: bool = False


class _Pairing(BaseModel):
    loader: _Version


def resolve(request: ServerRequest, apis: Apis) -> Artifact:
    minecraft = request.minecraft
    if minecraft == LATEST:
        minecraft = choose_minecraft("Fabric", LATEST, _games(apis))
    base = f"{apis.fabric}/versions/loader/{quote(minecraft, safe='')}"
    if not (loaders := _loaders(base, apis)):
        raise no_such("Fabric", "Minecraft version", minecraft, releases_first(_games(apis)))
    wanted_loader, _, wanted_installer = request.build.partition("/")
    loader = _choose("loader", wanted_loader, loaders)
    installers = web.get_json(f"{apis.fabric}/versions/installer", list[_Version], apis)
    installer = _choose("installer", wanted_installer or LATEST, installers)
    return Artifact(
        url=f"{base}/{quote(loader)}/{quote(installer)}/server/jar",
        file_name=f"fabric-server-mc.{minecraft}-loader.{loader}-launcher.{installer}.jar",
        version=f"{minecraft} loader {loader} installer {installer}",
        minecraft=minecraft,
    )


def _games(apis: Apis) -> list[str]:
    games = web.get_json(f"{apis.fabric}/versions/game", list[_Version], apis)
    return [game.version for game in games]


def _loaders(url: str, apis: Apis) -> list[_Version]:
    try:
        return [each.loader for each in web.get_json(url, list[_Pairing], apis, absent=(400, 404))]
    except web.NotFound:
        return []


def _choose(what: str, wanted: str, newest_first: list[_Version]) -> str:
    stable = [each.version for each in newest_first if each.stable]
    return choose("Fabric", what, wanted, [each.version for each in newest_first], stable)
