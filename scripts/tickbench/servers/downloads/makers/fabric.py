"""Fabric's server launcher, which the API makes for a game, a loader and an installer."""

from urllib.parse import quote

from pydantic import BaseModel

from tickbench.servers.downloads import web
from tickbench.servers.downloads.choices import choose, choose_minecraft, no_such, releases_first
from tickbench.servers.downloads.requests import LATEST, Apis, Artifact, ServerRequest


class Listed(BaseModel):
    version: str
    stable: bool = False


class _Pairing(BaseModel):
    loader: Listed


def resolve(request: ServerRequest, apis: Apis) -> Artifact:
    minecraft, loaders = game_and_loaders("Fabric", apis.fabric, request.minecraft, apis)
    wanted_loader, _, wanted_installer = request.build.partition("/")
    loader = _choose("loader", wanted_loader, loaders)
    installers = web.get_json(f"{apis.fabric}/versions/installer", list[Listed], apis)
    installer = _choose("installer", wanted_installer or LATEST, installers)
    return Artifact(
        url=f"{_page(apis.fabric, minecraft)}/{quote(loader)}/{quote(installer)}/server/jar",
        file_name=f"fabric-server-mc.{minecraft}-loader.{loader}-launcher.{installer}.jar",
        version=f"{minecraft} loader {loader} installer {installer}",
        minecraft=minecraft,
        build=loader,
    )


def game_and_loaders(owner: str, base: str, minecraft: str, apis: Apis) -> tuple[str, list[Listed]]:
    """The game's version and its loaders, from Fabric's API or from Quilt's,
    which has its shape."""
    if minecraft == LATEST:
        minecraft = choose_minecraft(owner, LATEST, _games(base, apis))
    if not (loaders := _loaders(_page(base, minecraft), apis)):
        raise no_such(owner, "Minecraft version", minecraft, releases_first(_games(base, apis)))
    return minecraft, loaders


def _page(base: str, minecraft: str) -> str:
    return f"{base}/versions/loader/{quote(minecraft, safe='')}"


def _games(base: str, apis: Apis) -> list[str]:
    games = web.get_json(f"{base}/versions/game", list[Listed], apis)
    return [game.version for game in games]


def _loaders(url: str, apis: Apis) -> list[Listed]:
    try:
        return [each.loader for each in web.get_json(url, list[_Pairing], apis, absent=(400, 404))]
    except web.NotFound:
        return []


def _choose(what: str, wanted: str, newest_first: list[Listed]) -> str:
    stable = [each.version for each in newest_first if each.stable]
    return choose("Fabric", what, wanted, [each.version for each in newest_first], stable)
