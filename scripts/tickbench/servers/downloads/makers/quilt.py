"""Quilt's installer, and the version of the loader that it is to install."""

from collections.abc import Iterable

from pydantic import BaseModel

from tickbench.servers.downloads import maven, web
from tickbench.servers.downloads.choices import choose, highest_first, is_release
from tickbench.servers.downloads.makers.fabric import game_and_loaders
from tickbench.servers.downloads.requests import LATEST, Apis, Artifact, ServerRequest, Url


class _Installer(BaseModel):
    version: str
    url: Url


def resolve(request: ServerRequest, apis: Apis) -> Artifact:
    minecraft, loaders = game_and_loaders("Quilt", apis.quilt, request.minecraft, apis)
    wanted_loader, _, wanted_installer = request.build.partition("/")
    loader = _choose("loader", wanted_loader, (each.version for each in loaders))
    installers = web.get_json(f"{apis.quilt}/versions/installer", list[_Installer], apis)
    urls = {each.version: each.url for each in installers}
    installer = _choose("installer", wanted_installer or LATEST, urls)
    return Artifact(
        url=urls[installer],
        file_name=f"quilt-installer-{installer}.jar",
        # The API lists hashes too, but they have been found not to match the files.
        checksum=maven.checksum_beside(urls[installer], apis),
        version=f"{minecraft} loader {loader} installer {installer}",
        minecraft=minecraft,
        build=loader,
    )


def _choose(what: str, wanted: str, versions: Iterable[str]) -> str:
    """Chooses among Quilt's versions, which are in no order,
    and where only a suffix tells a beta."""
    ordered = highest_first(versions)
    return choose("Quilt", what, wanted, ordered, list(filter(is_release, ordered)))
