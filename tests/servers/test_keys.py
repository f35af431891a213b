"""A server writes its own settings files, and only keys that it has are edited."""

import re
from pathlib import Path

import pytest
import yaml

from tests.project import load
from tests.stand_ins.addons import plugin, write_files
from tickbench.base.errors import UserError
from tickbench.servers.folder import fill_folder
from tickbench.servers.installation import STOCK_FILES, Installation
from tickbench.servers.keys import Keys
from tickbench.servers.properties import read_properties

GLOBAL, WORLDS = "config/paper-global.yml", "config/paper-world-defaults.yml"
STOCK = {
    "server.properties": "max-tick-time=\nonline-mode=\nserver-ip=\nsync-chunk-writes=\n",
    "bukkit.yml": "settings: {connection-throttle: 4000}\n",
    "spigot.yml": """
settings: {bungeecord: false, timeout-time: 60, restart-on-crash: true, netty-threads: 4,
  moved-too-quickly-multiplier: 10.0, moved-wrongly-threshold: 0.0625}
stats: {forced-stats: {}}
world-settings: {default: {verbose: false, mob-spawn-range: 8}}
""",
    GLOBAL: """
_version: 31
chunk-system: {io-threads: -1, worker-threads: -1}
packet-limiter: {all-packets: {action: KICK, interval: 7.0, max-packet-rate: 500.0}}
proxies: {velocity: {enabled: false}}
spark: {enabled: true}
""",
    WORLDS: "# The maker's comment\ncollisions: {max-entity-collisions: 8}\n",
}


@pytest.fixture
def installed(plan_of):
    def server(stock=None, own=None, **settings):
        if own:
            own = {"server.properties": "motd=Mine", "world/level.dat": ""} | own
            settings["from"] = str(write_files("smp", own))
        servers = {"s": {"type": "paper"} | settings}
        found = plan_of({"servers": servers, "experiments": [load("e", ["s"])]}).servers["s"]
        write_files(Installation(found).folder / STOCK_FILES, STOCK | (stock or {}))
        return found

    return server


def filled(server):
    fill_folder(server, Path("work"), None, {"server-port": 7})
    return lambda name: yaml.safe_load(Path("work", name).read_bytes())


def test_the_servers_own_files_are_edited_and_the_rest_are_left_alone(installed):
    settings = filled(installed(chunk_threads=3))(GLOBAL)
    limit = {"action": "KICK", "interval": 7.0, "max-packet-rate": 100000.0}
    assert settings["packet-limiter"] == {"all-packets": limit}
    assert (settings["_version"], settings["chunk-system"]["worker-threads"]) == (31, 3)
    assert Path("work", WORLDS).read_text() == STOCK[WORLDS]
    assert not Path("work", STOCK_FILES).exists()
    properties = read_properties(Path("work"))
    assert (properties["max-tick-time"], properties["server-ip"]) == ("-1", "127.0.0.1")
    assert not {"management-server-enabled", "sync-chunk-writes"} & properties.keys()


def test_a_users_file_is_kept_and_a_section_that_it_lacks_is_added_whole(installed):
    own = {GLOBAL: "chunk-system: {io-threads: 5}", WORLDS: "hopper: {disable-move-event: true}"}
    read = filled(installed(own=own))
    assert read(WORLDS) == {"hopper": {"disable-move-event": True}}
    assert read(GLOBAL)["chunk-system"] == {"io-threads": 5}
    assert read(GLOBAL)["packet-limiter"]["all-packets"]["interval"] == 7.0


def test_a_key_of_ours_that_has_moved_is_reported_and_not_written(installed):
    server = installed({"bukkit.yml": "settings: {allow-end: true}"})
    assert filled(server)("bukkit.yml") == {"settings": {"allow-end": True}}
    assert Keys(server).moved() == [
        "paper 26.1.2 has no 'settings.connection-throttle' in bukkit.yml, so it was not set"
    ]


def test_a_key_that_an_older_version_never_had_is_not_reported(installed):
    stock = {GLOBAL: STOCK[GLOBAL].replace("spark: {enabled: true}", "")}
    assert Keys(installed(stock, minecraft="1.20.4")).moved() == []
    assert len(Keys(installed(stock, minecraft="1.21.4")).moved()) == 1


@pytest.mark.parametrize(
    ("file", "key", "hint"),
    [
        (GLOBAL, "chunk-system.io-thread", "'chunk-system.io-threads'?"),
        (GLOBAL, "io-threads", "'chunk-system.io-threads'?"),
        (GLOBAL, "chunk-system", "'chunk-system.io-threads'?"),
        (GLOBAL, "collisions.max-entity-collisions", f"collisions' in {WORLDS}?"),
        ("spigot.yml", "world-settings.smp.mob-spawn-rang", "default.mob-spawn-range'?"),
        ("world/paper-world.yml", "collision.max-entity-collisions", "'collisions.max-"),
        ("paper-global.yml", "spark.enabled", f"Did you mean {GLOBAL}?"),
        ("config/paper-world-default.yml", "a", f"Did you mean {WORLDS}?"),
        ("plugins/Shop/config.yml", "rate", "no mod or plugin"),
    ],
)
def test_a_key_that_would_measure_nothing_is_refused_with_the_nearest(installed, file, key, hint):
    with pytest.raises(UserError, match=f"^s: paper 26.1.2 has no .*{re.escape(hint)}"):
        filled(installed(files={file: {key: 1}}))


def test_a_mistyped_property_is_refused(installed):
    with pytest.raises(UserError, match="Did you mean 'sync-chunk-writes'"):
        filled(installed(properties={"sync-chunk-write": False}))


def test_a_plugins_keys_are_those_of_its_file_in_the_users_folder(installed):
    own = {"plugins/Shop.jar": plugin("Shop"), "plugins/Shop/config.yml": "cache: {size: 5}"}
    with pytest.raises(UserError, match=r"Did you mean 'cache\.size'"):
        filled(installed(own=own, files={"plugins/Shop/config.yml": {"cache.sise": 1}}))


@pytest.mark.parametrize(
    ("file", "key"),
    [
        ("spigot.yml", "world-settings.world_nether.mob-spawn-range"),
        ("spigot.yml", "stats.forced-stats.jump"),
        ("bukkit.yml", "worlds.smp.generator"),
        (WORLDS, "tick-rates.sensor.piglin.nearestlivingentitysensor"),
        ("world/dimensions/minecraft/the_end/paper-world.yml", "collisions.max-entity-collisions"),
        ("plugins/Shop/written-at-its-first-start.yml", "rate"),
    ],
)
def test_a_key_that_is_read_but_not_written_is_taken(installed, file, key):
    found = filled(installed(own={"plugins/Shop.jar": plugin("Shop")}, files={file: {key: 3}}))(
        file
    )
    for part in key.split("."):
        found = found[part]
    assert found == 3
