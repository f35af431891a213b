import pytest

from tests.stand_ins.archives import jar
from tickbench.base.errors import UserError
from tickbench.servers.downloads.fetch import fetch
from tickbench.servers.downloads.requests import ServerRequest

PROJECTS = {
    "mojang": "vanilla",
    "fill": "paper",
    "fabric": "fabric",
    "shreddedpaper": "shreddedpaper",
    "leaf": "leaf",
    "purpur": "purpur",
    "canvas": "canvas",
}
NUMBERED = ["fill", "shreddedpaper", "leaf", "purpur", "canvas"]


@pytest.fixture
def add(stand_in):
    def add(api, minecraft, build, **options):
        content = jar(f"{minecraft} {build}")
        stand_in.add_server(api, PROJECTS[api], minecraft, build, content, **options)
        return content

    return add


@pytest.fixture
def resolve(lock, apis):
    def resolve(api, minecraft="26.1.2", build="latest"):
        request = ServerRequest(api=api, project=PROJECTS[api], minecraft=minecraft, build=build)
        return lock.resolve(request, apis)

    return resolve


@pytest.mark.parametrize(
    ("api", "build", "name", "algorithm", "java"),
    [
        ("mojang", "latest", "minecraft-server-26.1.2.jar", "sha1", 25),
        ("fill", "74", "paper-26.1.2-74.jar", "sha256", 25),
        ("fabric", "0.19.5", "fabric-server-mc.26.1.2-loader.0.19.5-launcher.1.1.2.jar", "", None),
        ("shreddedpaper", "18", "shreddedpaper-26.1.2-18.jar", "sha256", None),
        ("leaf", "7", "leaf-26.1.2-7.jar", "sha256", None),
        ("purpur", "25", "purpur-26.1.2-25.jar", "md5", None),
        ("canvas", "80", "canvas-26.1.2-80.jar", "", None),
    ],
)
def test_pinned_server_is_downloaded(add, resolve, apis, api, build, name, algorithm, java):
    content = add(api, "26.1.2", build)
    add(api, "26.2" if api == "mojang" else "26.1.2", "99")
    artifact = resolve(api, build=build)
    file = fetch(artifact, apis)
    assert (file.name, file.read_bytes()) == (name, content)
    assert (artifact.checksum or "").partition(":")[0] == algorithm
    assert (artifact.minecraft, artifact.java) == ("26.1.2", java)


@pytest.mark.parametrize("api", PROJECTS)
def test_latest_game_is_a_release(add, resolve, api):
    for minecraft in ("1.21.11", "26.9", "26.10"):
        add(api, minecraft, "1")
    add(api, "26.11-pre-1", "2", stable=False)
    assert resolve(api, "latest").minecraft == "26.10"


@pytest.mark.parametrize("api", NUMBERED)
def test_latest_build_is_the_highest_of_its_game_version(add, resolve, api):
    for minecraft, build in [("26.1.2", 9), ("26.1.2", 10), ("26.2", 99), ("26.2", 100)]:
        add(api, minecraft, build)
    assert resolve(api).version == "26.1.2 build 10"
    assert resolve(api, "26.2").version == "26.2 build 100"


@pytest.mark.parametrize(("api", "caveat"), [("fill", "alpha"), ("canvas", "experimental")])
def test_unstable_build_is_labelled_and_a_last_resort(add, resolve, api, caveat):
    add(api, "26.1.2", 1)
    add(api, "26.1.2", 2, stable=False)
    add(api, "26.2", 3, stable=False)
    assert resolve(api).version == "26.1.2 build 1"
    assert resolve(api, build="2").version == f"26.1.2 build 2 ({caveat})"
    assert resolve(api, "26.2").version == f"26.2 build 3 ({caveat})"


@pytest.mark.parametrize(("stable", "expected"), [(True, "26.1.2"), (False, "26.2")])
def test_fill_prefers_a_game_version_with_a_stable_build(add, resolve, stable, expected):
    add("fill", "26.1.2", 1, stable=stable)
    add("fill", "26.2", 1, stable=False)
    assert resolve("fill", "latest").minecraft == expected


def test_fill_counts_recommended_as_stable(add, resolve, stand_in):
    add("fill", "26.1.2", 1)
    add("fill", "26.1.2", 2)
    channels = [{"id": 2, "channel": "RECOMMENDED"}, {"id": 1, "channel": "STABLE"}]
    stand_in.inject("/builds$", body=channels)
    assert resolve("fill").version == "26.1.2 build 2"


@pytest.mark.parametrize("api", PROJECTS)
def test_wrong_game_version_lists_those_that_exist(add, resolve, lock, api):
    add(api, "1.21.11", "1")
    add(api, "26.1.2", "2")
    with pytest.raises(UserError, match=r"version '26.1.9'. It has: 26.1.2, 1.21.11\.$"):
        resolve(api, "26.1.9")
    assert not lock.path.exists()


@pytest.mark.parametrize("api", [*NUMBERED, "fabric"])
def test_wrong_build_lists_those_that_exist(add, resolve, api):
    add(api, "26.1.2", "9")
    add(api, "26.1.2", "10")
    with pytest.raises(UserError, match=r"no (build|loader) '11'. It has: 10, 9\.$"):
        resolve(api, build="11")


def test_long_list_is_shortened(add, resolve, stand_in):
    add("leaf", "26.1.2", 1)
    stand_in.inject(r"/26\.1\.2$", body={"builds": list(range(1, 101))})
    with pytest.raises(UserError, match=r"It has: 100, 99, .* 61 and 60 more"):
        resolve("leaf", build="0")


def test_fabric_loader_and_installer(add, resolve):
    add("fabric", "26.1.2", "0.19.4/1.1.1")
    add("fabric", "26.1.2", "0.19.5/1.1.2")
    add("fabric", "26.1.2", "0.20.0/1.2.0", stable=False)
    assert resolve("fabric").version == "26.1.2 loader 0.19.5 installer 1.1.2"
    assert resolve("fabric", build="0.20.0/1.1.1").url.endswith("/26.1.2/0.20.0/1.1.1/server/jar")
    with pytest.raises(UserError, match=r"no installer '9'. It has: 1.2.0, 1.1.2, 1.1.1"):
        resolve("fabric", build="0.19.5/9")


def test_mojang_has_no_builds(add, resolve):
    add("mojang", "26.1.2", "")
    resolve("mojang")
    with pytest.raises(UserError, match="no builds, so leave out '74'"):
        resolve("mojang", build="74")


def test_mojang_details_are_checked_against_the_manifest(add, resolve, stand_in):
    add("mojang", "26.1.2", "")
    stand_in.inject(r"26\.1\.2\.json", body={"downloads": {}})
    with pytest.raises(UserError, match="wrong checksum: expected sha1:"):
        resolve("mojang")


def test_canvas_bare_array_and_failed_builds(add, resolve, stand_in):
    for build in (1, 2, 3):
        add("canvas", "26.1.2", build)

    def reply(usual):
        third, second, first = usual["builds"]
        return [third | {"result": "FAILURE"}, second | {"downloadUrl": None}, first]

    stand_in.inject("/canvas/builds", body=reply)
    assert resolve("canvas").version == "26.1.2 build 1"
    assert stand_in.requests[0].query == {"project": ["canvas"], "experimental": ["true"]}


def _leaf_jar(key="primary", **changes):
    return {"downloads": {key: {"name": "leaf.jar", "sha256": "0" * 64} | changes}}


@pytest.mark.parametrize(
    ("api", "path", "body", "message"),
    [
        ("fill", "/versions$", b"<html>Log in", "expected JSON, but saw b'<html>Log in'"),
        ("fill", "/versions$", {"all": []}, "expected the field versions, but saw {'all': []}"),
        ("fill", "/versions$", [], "expected an object at the top level, but saw []"),
        ("fill", "/builds$", {"builds": []}, "a valid array, but saw {'builds': []}"),
        ("fill", "/1$", {"id": 1, "channel": "BETA"}, "the field downloads.server:default"),
        ("leaf", "/1$", _leaf_jar("other"), "downloads.primary, but saw ['other']"),
        ("leaf", "/1$", _leaf_jar(name="../a.jar"), "a plain file name, but found '../a.jar'"),
        ("leaf", "/1$", _leaf_jar(sha256="abc"), "but found 'sha256:abc'"),
        ("purpur", "/1$", {"md5": None}, "build 1 with no checksum"),
    ],
)
def test_unexpected_reply_is_described(add, resolve, stand_in, api, path, body, message):
    add(api, "26.1.2", 1)
    stand_in.inject(path, body=body)
    with pytest.raises(UserError) as caught:
        resolve(api)
    assert message in str(caught.value)


def test_retired_api_is_quoted(resolve, stand_in):
    stand_in.inject("/fill", status=410, body={"ok": False, "error": "sunset"})
    with pytest.raises(UserError, match=r"410 Gone.*sunset"):
        resolve("fill")
    assert len(stand_in.requests) == 1
