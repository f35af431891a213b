"""The installers of mod loaders, and which builds and files count as the latest."""

import pytest

from tests.stand_ins.archives import jar
from tickbench.base.errors import UserError
from tickbench.servers.downloads.fetch import fetch
from tickbench.servers.downloads.requests import ModrinthRequest, ServerRequest


@pytest.fixture
def resolve(lock, apis, stand_in):
    def among(api, builds, minecraft="latest", build="latest"):
        """Each of `builds` is a game, a number, and whether it is stable."""
        for game, number, stable in builds:
            stand_in.add_server(api, api, game, number, jar(f"{game} {number}"), stable=stable)
        request = ServerRequest(api=api, project=api, minecraft=minecraft, build=build)
        return lock.resolve(request, apis)

    return among


NEOFORGE = [
    *(("1.20.1", "47.1.106", True), ("1.21", "21.0.167", True), ("1.21.1", "21.1.9", True)),
    *(("1.21.1", "21.1.77", True), ("26.1", "26.1.0.5", True), ("26.2", "26.2.0.1-beta", False)),
]
FORGE = [("1.20.1", "47.4.0", True), ("1.20.1", "47.4.10", False), ("1.21.1", "52.0.1", False)]
QUILT = [("1.21.1", number, True) for number in ("0.9.0", "0.28.1", "0.29.0-beta.3")]


@pytest.mark.parametrize(
    ("api", "builds", "asked", "found"),
    [
        ("neoforge", NEOFORGE, (), ("26.1", "26.1.0.5")),
        ("neoforge", NEOFORGE, ("1.21.1",), ("1.21.1", "21.1.77")),
        ("neoforge", NEOFORGE, ("1.21",), ("1.21", "21.0.167")),
        ("neoforge", NEOFORGE, ("1.20.1",), ("1.20.1", "47.1.106")),
        ("neoforge", NEOFORGE, ("26.2",), ("26.2", "26.2.0.1-beta")),
        ("forge", FORGE, (), ("1.20.1", "47.4.0")),
        ("forge", FORGE, ("1.21.1",), ("1.21.1", "52.0.1")),
        ("forge", FORGE, ("1.20.1", "1.20.1-47.4.10"), ("1.20.1", "47.4.10")),
        ("quilt", QUILT, ("1.21.1",), ("1.21.1", "0.28.1")),
    ],
)
def test_an_installer_is_chosen_and_checked(resolve, apis, api, builds, asked, found):
    artifact = resolve(api, builds, *asked)
    assert (artifact.minecraft, artifact.build) == found
    assert artifact.checksum.startswith("sha")
    assert "installer" in fetch(artifact, apis).name


def test_a_build_of_another_game_is_named(resolve):
    with pytest.raises(UserError, match=r"21\.1\.77 is for Minecraft 1\.21\.1, not 26\.1"):
        resolve("neoforge", NEOFORGE, "26.1", "21.1.77")


@pytest.mark.parametrize("api", ["leaf", "purpur", "canvas"])
def test_latest_is_stable_where_any_is(resolve, api):
    builds = [("26.1.2", 7, True), ("26.1.2", 8, False), ("26.2", 9, False)]
    assert resolve(api, builds).version == "26.1.2 build 7"
    assert resolve(api, [], "26.2").version.startswith("26.2 build 9")
    assert resolve(api, [], "26.1.2", "8").version.startswith("26.1.2 build 8")


@pytest.mark.parametrize(
    ("loader", "tags", "taken"),
    [
        ("folia", ["folia", "paper"], "folia"),
        ("folia", ["paper"], None),
        ("paper", ["bukkit"], "bukkit"),
        ("purpur", ["spigot"], "spigot"),
        ("spigot", ["paper"], None),
        ("quilt", ["fabric"], "fabric"),
    ],
)
def test_a_server_gets_files_that_it_can_load(stand_in, lock, apis, loader, tags, taken):
    for tag in tags:
        stand_in.add_mod("pets", "1.0", tag, "26.1.2", tag.encode())
    request = ModrinthRequest(project="pets", version="latest", loader=loader, minecraft="26.1.2")
    if taken:
        assert fetch(lock.resolve(request, apis), apis).read_text() == taken
    else:
        with pytest.raises(UserError, match=f"no file for the loader.*{loader}"):
            lock.resolve(request, apis)
