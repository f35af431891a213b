"""The installers of Forge and NeoForge, which each keeps in a Maven repository."""

import contextlib
import re
from dataclasses import dataclass
from urllib.parse import quote

from pydantic import BaseModel

from tickbench.base.errors import UserError
from tickbench.servers.downloads import maven, web
from tickbench.servers.downloads.choices import (
    choose,
    choose_minecraft,
    game_of_neoforge,
    highest_first,
    is_release,
)
from tickbench.servers.downloads.requests import LATEST, Apis, Artifact, ServerRequest

# 1.20.1-47.4.0. Old ones end in the name of a branch.
_FORGE = re.compile(r"(?P<minecraft>\d[\w.]*)-(?P<build>\d[\d.]*)(-.+)?")


@dataclass(frozen=True)
class _Installer:
    folder: str
    version: str
    """Its version, as the repository spells it."""
    minecraft: str
    build: str


class _Promotions(BaseModel):
    promos: dict[str, str]


def resolve_forge(request: ServerRequest, apis: Apis) -> Artifact:
    """Finds Forge's installer. Only a game's recommended build counts as stable."""
    installers = _in_forge_style(f"{apis.forge}/net/minecraftforge/forge", apis)
    promoted = _promotions(request, apis) if request.build == LATEST else {}
    stable = [
        each for each in installers if promoted.get(f"{each.minecraft}-recommended") == each.build
    ]
    return _choose("Forge", request, installers, stable, apis)


def resolve_neoforge(request: ServerRequest, apis: Apis) -> Artifact:
    folder = f"{apis.neoforge}/net/neoforged/neoforge"
    installers = [
        _Installer(folder, version, minecraft, version)
        for version in maven.versions_at(folder, apis)
        if (minecraft := game_of_neoforge(version))
    ]
    with contextlib.suppress(web.NotFound):  # for 1.20.1 it still had Forge's name and numbers
        installers += _in_forge_style(f"{apis.neoforge}/net/neoforged/forge", apis)
    stable = [each for each in installers if is_release(each.build)]
    return _choose("NeoForge", request, installers, stable, apis)


def _promotions(request: ServerRequest, apis: Apis) -> dict[str, str]:
    site = request.base or apis.forge_promotions
    try:
        url = f"{site}/net/minecraftforge/forge/promotions_slim.json"
        return web.get_json(url, _Promotions, apis).promos
    except web.NotFound:
        if request.base:  # a fork's repository need not recommend anything
            return {}
        raise


def _in_forge_style(folder: str, apis: Apis) -> list[_Installer]:
    found = filter(None, map(_FORGE.fullmatch, maven.versions_at(folder, apis)))
    return [_Installer(folder, each[0], each["minecraft"], each["build"]) for each in found]


def _choose(
    maker: str,
    request: ServerRequest,
    installers: list[_Installer],
    stable: list[_Installer],
    apis: Apis,
) -> Artifact:
    installer = _named(maker, request, installers) or _by_game(maker, request, installers, stable)
    name = f"{installer.folder.rpartition('/')[2]}-{installer.version}-installer.jar"
    url = f"{installer.folder}/{quote(installer.version)}/{quote(name)}"
    return Artifact(
        url=url,
        file_name=name,
        checksum=maven.checksum_beside(url, apis),
        version=f"{installer.minecraft} build {installer.build}",
        minecraft=installer.minecraft,
        build=installer.build,
    )


def _named(maker: str, request: ServerRequest, installers: list[_Installer]) -> _Installer | None:
    """The installer that a build names, written with or without its game's version in front."""
    named = [each for each in installers if request.build in (each.build, each.version)]
    for installer in named:
        if request.minecraft in (installer.minecraft, LATEST):
            return installer
    if named:
        raise UserError(
            f"{maker} {request.build} is for Minecraft {named[0].minecraft}, not "
            f"{request.minecraft}. Set 'minecraft: {named[0].minecraft}', or choose another build."
        )
    return None


def _by_game(
    maker: str, request: ServerRequest, installers: list[_Installer], stable: list[_Installer]
) -> _Installer:
    games, settled = {each.minecraft for each in installers}, {each.minecraft for each in stable}
    minecraft = choose_minecraft(maker, request.minecraft, games, lambda game: game in settled)
    builds = {each.build: each for each in installers if each.minecraft == minecraft}
    preferred = {each.build for each in stable if each.minecraft == minecraft}
    owner = f"{maker} for {minecraft}"
    return builds[choose(owner, "build", request.build, highest_first(builds), preferred)]
