"""A trial's name changes with what it measures, and with nothing else."""

import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from tests.project import load
from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.registry import KINDS
from tickbench.servers.tools import TOOLS


@pytest.fixture
def digest(plan_of):
    def of(server=None, params=None, **keys):
        servers = {"s": {"type": "folia", "build": 8} | (server or {})}
        plan = plan_of(
            {"servers": servers, "experiments": [load("e", ["s"], **params or {})]} | keys
        )
        return next(iter(plan.trials.values())).digest

    return of


def write_jar(name, content):
    with zipfile.ZipFile(name, "w") as jar:
        jar.writestr(zipfile.ZipInfo("content"), content)


def test_each_measured_setting_gives_a_digest_of_its_own(digest):
    servers = [
        {},
        {"build": 9},
        {"type": "paper"},
        {"minecraft": "1.21.11"},
        {"minecraft": "1.21.11", "java": 25},
        {"threads": 2},
        {"chunk_threads": 2},
        {"heap": "3G"},
        {"jvm": ["-XX:+UseZGC"]},
        {"properties": {"sync-chunk-writes": False}},
        {"files": {"spigot.yml": {"settings.netty-threads": 1}}},
        {"plugins": ["chunky@1.5.3"]},
        {"runtime": "docker"},
        {"runtime": "docker", "docker": {"cpus": "0"}},
    ]
    params = [{"mobs": 11}, {"seed": 1}, {"window_seconds": 2}, {"setup_commands": ["say hi"]}]
    digests = [*map(digest, servers), *(digest(params=each) for each in params)]
    assert len(set(digests)) == len(digests)


def test_judging_wording_and_limits_change_nothing(digest):
    assert {
        digest(checks={"mob_shortfall": 0.5}, limits={"reply": 9}, accept_eula=False),
        digest({"replies": {"ready": "Up"}, "heap": "2 gb"}),
        digest(params={"expect_regions": 1, "mob": "villager"}),
        digest(server_types={"folia": {"caveat": "new", "threads": {"reported": r"(\d+)"}}}),
        digest(apis={"fill": "http://127.0.0.1:9"}),
    } == {digest()}


def test_users_files_count_by_content_not_by_place(digest):
    write_jar("a.jar", "one")
    write_jar("a copy.jar", "one")
    first = digest({"jar": "a.jar"})
    assert digest({"jar": "a copy.jar"}) == first
    write_jar("a.jar", "another")
    assert digest({"jar": "a.jar"}) != first

    Path("w/region").mkdir(parents=True)
    Path("w/region/r.0.0.mca").write_text("one")
    first = digest({"world": "w"})
    Path("w/region/r.0.0.mca").write_text("another")
    assert digest({"world": "w"}) != first


def test_a_folder_that_holds_the_results_is_refused(digest):
    with pytest.raises(UserError, match="would be copied into itself"):
        digest({"from": "."})


def test_the_study_leaves_out_what_needs_a_gpu(plan_of, monkeypatch):
    study = (paths.WORKFLOW / "config/study.yaml").read_bytes()
    monkeypatch.setenv("TICKBENCH_GPU", "1")
    whole = plan_of(study)
    monkeypatch.setenv("TICKBENCH_GPU", "0")
    without = plan_of(study)
    assert without.left_out == ["c2me-ocl needs a GPU, and none was found"]
    assert set(without.trials) == {trial for trial in whole.trials if "/c2me-ocl/" not in trial}
    assert len(whole.trials) - len(without.trials) == 6


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"server": {"heap": "1G"}}, {"server": {"heap": "1024M"}}),
        ({"params": {"window_seconds": 8}}, {"params": {"window_seconds": 8.0}}),
        ({}, {"params": {"client": "mineflayer", "activity": "wandering", "profile": False}}),
        ({}, {"params": {"setup_commands": []}, "server": {"minecraft": "26.1.2", "java": 25}}),
        ({}, {"server": {"jvm": ["-XX:+UseG1GC"], "runtime": "local", "plugins": []}}),
        ({"server": {"properties": {"pvp": False}}}, {"server": {"properties": {"pvp": "False"}}}),
        (
            {"server": {"files": {"spigot.yml": {"settings.netty-threads": 1}}}},
            {"server": {"files": {"spigot.yml": {"settings": {"netty-threads": 1.0}}}}},
        ),
    ],
)
def test_equal_settings_name_the_same_trial(digest, one, other):
    assert digest(**one) == digest(**other)


def test_a_new_optional_key_changes_nothing_until_it_is_used(digest, monkeypatch):
    before = digest()

    class Later(LoadParams):
        weather: str = "clear"

    monkeypatch.setitem(KINDS, "load", replace(KINDS["load"], params=Later))
    assert digest() == digest(params={"weather": "clear"}) == before
    assert digest(params={"weather": "rain"}) != before


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "counts"),
    [
        ("minestom-host", "**/Main.java", "\nimport ", "\n// why\n/* and\nhow */ import ", False),
        ("minestom-host", "pom.xml", "<dependencies>", "<!-- why --><dependencies>", False),
        ("minestom-host", "**/Main.java", "final ", "", True),
        ("flying-squid-host", "launcher.js", "\nconst ", " // why\n\nconst ", False),
        ("flying-squid-host", "launcher.js", "\nconst ", "\nlet ", True),
        ("light-client", "bot.py", "\nclass ", "\n# why\nclass ", False),
        ("jdk", "", "maven", "maven 9 #", False),
        ("jdk", "", "25.", "26.", True),
    ],
)
def test_of_a_tool_only_what_runs_counts(tmp_path, name, file, old, new, counts):
    tool = TOOLS[name]
    copy = (shutil.copytree if file else shutil.copy)(tool.source, tmp_path / tool.source.name)
    (edited,) = copy.glob(file) if file else [copy]
    text = edited.read_text(encoding="utf-8")
    assert old in text
    edited.write_text(text.replace(old, new), encoding="utf-8")
    assert (replace(tool, source=copy).identity != tool.identity) == counts


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("platforms._JVM_FLAGS", ("-XX:+AlwaysPreTouch",)),
        ("platforms.DEFAULT_COLLECTOR", "-XX:+UseZGC"),
        ("platforms._RECORDING_SETTINGS", "<configuration/>"),
        ("identity.view_offsets", lambda shape, distance: [(0, 0)]),
    ],
)
def test_what_we_add_ourselves_counts(digest, monkeypatch, name, value):
    before = digest()
    monkeypatch.setattr(f"tickbench.servers.{name}", value)
    assert digest() != before
