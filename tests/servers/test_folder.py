"""What is written into a server's folder, against the files of a real Paper server."""

import re
import shutil
import tomllib
from pathlib import Path

import pytest
import yaml

from tests.project import load
from tickbench.base.digests import content_digest
from tickbench.servers.folder import fill_folder
from tickbench.servers.installation import STOCK_FILES, Installation
from tickbench.servers.keys import Keys
from tickbench.servers.properties import read_properties
from tickbench.servers.versions import in_words_of

FROM_A_TRIAL = {
    **dict.fromkeys(("server-port", "level-seed", "max-players"), 7),
    **dict.fromkeys(("view-distance", "simulation-distance"), 6),
    "difficulty": "peaceful",
}


@pytest.fixture
def filled(plan_of):
    def fill(stock=None, **settings):
        server = plan_of({"servers": {"s": settings}, "experiments": [load("e", ["s"])]}).servers[
            "s"
        ]
        Installation(server).folder.mkdir(parents=True, exist_ok=True)
        if stock:
            target = Installation(server).folder / STOCK_FILES
            shutil.copytree(stock, target, copy_function=shutil.copyfile)
            assert Keys(server).moved() == []
        fill_folder(server, Path("work"), server.settings.world, FROM_A_TRIAL)
        return Path("work")

    return fill


def leaves(settings, above=()):
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from leaves(value, (*above, key))
        else:
            yield (*above, key), value


def test_every_key_written_for_paper_exists_with_that_type(filled, shared):
    real = shared / "servers/paper-26.1.2"
    ours = filled(real, type="paper", chunk_threads=2)
    assert len(read_properties(ours)) > 20
    assert read_properties(ours).keys() <= read_properties(real).keys()
    files = sorted(file.relative_to(ours).as_posix() for file in ours.rglob("*.yml"))
    assert len(files) == 4
    for name in files:
        known = dict(leaves(yaml.safe_load((real / name).read_bytes())))
        for key, value in leaves(yaml.safe_load((ours / name).read_bytes())):
            assert type(value) is type(known[key]), key


def test_a_users_folder_is_copied_kept_and_made_safe(filled, shared):
    shutil.copytree(shared / "servers/paper-26.1.2", "my smp", copy_function=shutil.copyfile)
    properties = Path("my smp/server.properties")
    text = properties.read_text().replace("rcon.password=", "rcon.password=hunter2")
    properties.write_bytes(text.replace("=world", "=smp").replace("\n", "\r\n").encode())
    before = content_digest(Path("my smp").resolve())
    files = {"spigot.yml": {"settings": {"netty-threads": 1}, "messages.restart": "2"}}
    copy = filled(
        type="folia", threads=3, files=files, properties={"motd": "a\\b"}, **{"from": "my smp"}
    )

    assert content_digest(Path("my smp").resolve()) == before
    expected = {"level-name": "smp", "rcon.password": "", "server-ip": "127.0.0.1"}
    expected |= {"level-type": "minecraft:normal", "motd": "a\\b", "online-mode": "false"}
    assert expected.items() <= read_properties(copy).items()
    spigot = yaml.safe_load((copy / "spigot.yml").read_bytes())
    assert (spigot["settings"]["netty-threads"], spigot["messages"]["restart"]) == (1, "2")
    assert spigot["settings"]["user-cache-size"] == 1000
    paper = yaml.safe_load((copy / "config/paper-global.yml").read_bytes())
    assert (paper["threaded-regions"]["threads"], paper["_version"]) == (3, 31)


def test_toml_keys_keep_the_version_that_c2me_needs(filled):
    files = {"config/c2me.toml": {"openclAccel.allowCPUDevices": False, "ratio": 1.5}}
    written = (filled(type="fabric", files=files) / "config/c2me.toml").read_text()
    assert tomllib.loads(written) == {
        "version": 3,
        "ratio": 1.5,
        "openclAccel": {"allowCPUDevices": False},
    }


def test_real_logs_are_ready_once_and_fatal_only_for_the_eula(plan_of, shared):
    plan = plan_of({"servers": {"s": {"type": "paper"}}, "experiments": [load("e", ["s"])]})
    dialect = plan.servers["s"].dialect

    def messages(name):
        text = (shared / "servers" / name).read_text(encoding="utf-8")
        return [dialect.message(line) for line in text.splitlines()]

    for name in ("paper-26.1.2/first-start.log", "paper-26.1.2/start-and-join.log"):
        (ready,) = filter(dialect.ready.match, messages(name))
        assert re.fullmatch(r'Done \(.*type "help"', ready)
        assert not any(
            dialect.is_fatal(each) or dialect.is_refusal(each) for each in messages(name)
        )
    (fatal,) = filter(dialect.is_fatal, messages("fabric-26.2/eula-refused.log"))
    assert fatal.startswith("You need to agree to the EULA")


def test_commands_follow_the_version():
    commands = ["gamerule spawn_mobs false", "tick query"]
    assert in_words_of("1.21.11", commands) == commands
    assert in_words_of("1.21.4", commands) == ["gamerule doMobSpawning false", "tick query"]
    assert in_words_of("1.20.1", commands) == ["gamerule doMobSpawning false"]
