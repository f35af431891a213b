import pytest

from tickbench.base.errors import UserError
from tickbench.servers.downloads.fetch import fetch
from tickbench.servers.downloads.requests import ModrinthRequest


@pytest.fixture
def resolve(lock, apis):
    def resolve(version="latest", *, project="mod", loader="fabric", minecraft="26.1.2"):
        wanted = ModrinthRequest(
            project=project, version=version, loader=loader, minecraft=minecraft
        )
        return lock.resolve(wanted, apis)

    return resolve


@pytest.fixture
def add(stand_in):
    def add(number, loader="fabric", minecraft="26.1.2", **options):
        return stand_in.add_mod("mod", number, loader, minecraft, loader.encode(), **options)

    return add


@pytest.mark.parametrize(
    ("wanted", "number", "decoy"),
    [
        ("0.155.3+26.1.2", "0.155.3+26.1.2", "0.155.3+26.1.2-fix"),
        ("0.155.3", "0.155.3+26.1.2", "0.155.30+26.1.2"),
        ("alpha.0.6", "0.4.0-alpha.0.6+26.1.2", "0.4.0-alpha.0.62+26.1.2"),
        ("alpha.0.64", "0.3.7+alpha.0.64+26.1.2", "0.3.7+alpha.0.640+26.1.2"),
        ("1.10.187", "1.10.187-fabric", "11.10.187-fabric"),
        ("0.24.7", "mc26.1.2-0.24.7-fabric", "mc26.1.2-1.0.24.7-fabric"),
        ("1.5", "v1.5", "1.5.3"),
        ("Chosen01", "1.0", "2.0"),
    ],
)
def test_version_by_id_number_or_whole_token(add, resolve, wanted, number, decoy):
    add(number, version_id="Chosen01")
    add(decoy)
    assert resolve(wanted).version == number


def test_primary_file_of_the_right_loader_is_fetched(add, resolve, apis, stand_in):
    add("1.5.3+26.1.2", "paper")
    add("1.5.3+26.1.2", "fabric")
    artifact = resolve("1.5.3", loader="paper")
    file = fetch(artifact, apis)
    assert (file.name, file.read_bytes()) == ("mod-1.5.3+26.1.2.jar", b"paper")
    assert artifact.checksum.startswith("sha512:")
    assert stand_in.requests[0].query == {
        "loaders": ['["paper", "spigot", "bukkit"]'],
        "game_versions": ['["26.1.2"]'],
    }


@pytest.mark.parametrize(("first_type", "expected"), [("release", "1"), ("alpha", "2")])
def test_latest_is_a_release_if_there_is_one(add, resolve, stand_in, first_type, expected):
    add("1", version_type=first_type)
    add("2", version_type="alpha")
    add("3", minecraft="26.2")
    stand_in.inject("/version$", body=lambda usual: usual[::-1])
    assert resolve().version == expected


def test_latest_game_is_the_highest_for_the_loader(add, resolve):
    add("1", minecraft="26.2")
    add("2", minecraft="26.1.2")
    add("3", "neoforge", "26.3")
    artifact = resolve(minecraft="latest")
    assert (artifact.version, artifact.minecraft) == ("1", "26.2")


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({"version": "3"}, "no version '3'. It has: 1.0-b, 1.0-a."),
        (
            {"version": "1.0"},
            "several versions of mod for fabric on Minecraft 26.1.2: 1.0-b, 1.0-a",
        ),
        ({"loader": "folia"}, "no file for the loader 'folia'. It has: fabric, paper."),
        ({"minecraft": "26.2"}, "no Minecraft version '26.2'. It has: 26.1.2."),
        ({"project": "mud"}, "Modrinth has no project 'mud'"),
    ],
)
def test_wrong_request_says_what_exists(add, resolve, wanted, message):
    add("1.0-a")
    add("1.0-b")
    add("3", "paper", "26.2")
    with pytest.raises(UserError) as caught:
        resolve(**wanted)
    assert message in str(caught.value)


def test_used_up_allowance_delays_the_next_request(add, resolve, stand_in, waits):
    add("1")
    add("2")
    resolve()
    stand_in.inject("/version$", headers={"X-Ratelimit-Remaining": 0, "X-Ratelimit-Reset": 40})
    resolve("1")
    assert waits == []
    resolve("2")
    assert waits == [pytest.approx(41, abs=3)]
