"""Modrinth's packs, from the loopback stand-in."""

import pytest

from tests.project import load
from tests.stand_ins.addons import mod
from tests.stand_ins.apis import modpack
from tests.stand_ins.archives import zipped
from tickbench.base.errors import UserError
from tickbench.servers.addons import jars_in, remove_addons
from tickbench.servers.downloads.makers import modrinth
from tickbench.servers.modpacks import install_modpack, read_modpack
from tickbench.servers.type_settings import Addons


@pytest.fixture
def pack(stand_in, tmp_path):
    def write(*overrides, **keys):
        content = modpack(
            stand_in, "1.21.1", "fabric", "0.16.5", {"a.jar": b"a"}, *overrides, **keys
        )
        (tmp_path / "my.mrpack").write_bytes(content)
        return tmp_path / "my.mrpack"

    return write


def test_a_server_gets_its_own_files_and_overrides(pack, apis, tmp_path):
    file = pack(
        {"config/a.txt": "all", "config\\b.txt": "all"},
        server_overrides={"config/a.txt": "server"},
        client_mods={"zoom.jar": b"z"},
    )
    install_modpack(file, folder := tmp_path / "server", apis)
    placed = {f.relative_to(folder).as_posix(): f.read_text() for f in folder.rglob("*.*")}
    assert placed == {"mods/a.jar": "a", "config/a.txt": "server", "config/b.txt": "all"}


def test_mods_that_modrinth_knows_to_be_for_clients_are_disabled(stand_in, apis, tmp_path):
    needs = {"farm": "menus", "menus": "fonts", "shaders": "render", "zoom": "render"}
    names = ("farm", "menus", "fonts", "shaders", "render", "unlisted", "hud", "chosen", "admin")
    jars = {
        f"{name}.jar": mod("fabric", name, depends={needs.get(name, "java"): "*"}) for name in names
    }
    jars["zoom.jar"] = mod("fabric", "zoom", depends={"render": "*"}, environment="client")
    stand_in.add_project("farm", "optional", jars["farm.jar"])
    for name in set(names) - {"farm", "unlisted"}:
        stand_in.add_project(name, "unsupported", jars[f"{name}.jar"])
    held, chosen = ({f"mods/{name}": jars.pop(name)} for name in ("hud.jar", "chosen.jar"))

    def for_servers_only(index):
        index["files"][-2]["env"]["client"] = "unsupported"

    keys = {"server_overrides": chosen, "edit": for_servers_only}
    file, folder = tmp_path / "my.mrpack", tmp_path / "server"
    file.write_bytes(modpack(stand_in, "1.21.1", "fabric", "0.16.5", jars, held, **keys))
    assert install_modpack(file, folder, apis) == ["hud.jar", "render.jar", "shaders.jar"]
    left = [jar.stem for jar in jars_in(folder / "mods")]
    assert left == ["admin", "chosen", "farm", "fonts", "menus", "unlisted", "zoom"]
    kind = Addons(folder="mods", loader="fabric")
    assert remove_addons(kind, folder, ["hud", "render.jar", "huds"]) == ["huds"]


def test_a_large_pack_takes_few_requests(stand_in, apis):
    urls = [f"https://cdn.modrinth.com/data/Id{n:06}/versions/a/b.jar" for n in range(250)]
    stand_in.add_project("Id000249", "unsupported")
    projects = [modrinth.project_of("", [url], apis) for url in urls]
    assert modrinth.for_clients_only(projects, apis) == {"Id000249"}
    assert len(stand_in.requests) == 3


def test_a_pack_is_not_installed_on_a_guess(pack, stand_in, apis, tmp_path):
    stand_in.inject("/version_file/", status=403)
    with pytest.raises(UserError, match=r"The modpack .*answered 403"):
        install_modpack(pack(), tmp_path / "server", apis)


def test_a_pack_gives_its_server_offline(pack, plan_of, stand_in):
    def planned(**settings):
        servers = {"s": {"modpack": str(pack())} | settings}
        return plan_of({"servers": servers, "experiments": [load("e", ["s"])]}).servers["s"]

    settings = planned().settings
    assert (settings.type, settings.minecraft, settings.build) == ("fabric", "1.21.1", "0.16.5")
    assert not stand_in.requests
    with pytest.raises(UserError, match=r"servers\.s\.modpack: this pack is for fabric, not forge"):
        planned(type="forge")
    with pytest.raises(UserError, match=r"for Minecraft 1\.21\.1, not 26\.1"):
        planned(minecraft="26.1")


@pytest.mark.parametrize("path", ["../a.jar", "mods/../../a.jar", "/a.jar", "C:a.jar", "..\\a.jar"])
def test_no_path_leaves_the_folder(pack, path):
    with pytest.raises(UserError, match="should stay inside"):
        read_modpack(pack(edit=lambda index: index["files"][0].update(path=path)))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hashes": {"sha512": "0" * 128}}, "It was not kept"),
        ({"downloads": ["http://127.0.0.1:1/a.jar"]}, "but a pack may name only"),
        ({"fileSize": 2**40}, "and the limit is"),
    ],
)
def test_a_download_that_cannot_be_trusted_leaves_nothing(pack, apis, tmp_path, change, message):
    file = pack({"a.txt": ""}, edit=lambda index: index["files"][0].update(change))
    with pytest.raises(UserError, match=message):
        install_modpack(file, tmp_path / "server", apis)
    assert not (tmp_path / "server").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK", "not a whole zip file"),
        (zipped({"manifest.json": '{"minecraft": {}}'}), "CurseForge"),
        (zipped({"pack/modrinth.index.json": "{}"}), "belongs at its top"),
        (zipped({"modrinth.index.json": '{"formatVersion": 2}'}), "formatVersion 2"),
        (zipped({"overrides/../a": ""}), "should stay inside"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_pack_is_named(tmp_path, content, message):
    (tmp_path / "a.mrpack").write_bytes(content)
    with pytest.raises(UserError, match=message):
        read_modpack(tmp_path / "a.mrpack")
