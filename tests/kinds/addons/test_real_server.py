"""An admin's folder, with real plugins on the Minestom host."""

import shutil

import pytest
import yaml

from tests.project import QUICK_JVM, SMALL_LOAD, load, quick
from tests.stand_ins.addons import write_files
from tests.stand_ins.plugins import Plugin, write_plugins
from tickbench.base.digests import stamps_of

pytestmark = pytest.mark.slow
LIGHT = {"client": "light"}


@pytest.fixture(scope="module")
def server(tmp_path_factory, minestom_jar):
    plugins = {"Chat": Plugin(), "Holograms": Plugin("Spinner", 8000, depend=("Chat",))}
    folder = write_plugins(tmp_path_factory.mktemp("my server"), plugins)
    shutil.copy(minestom_jar, folder / "server.jar")
    return write_files(folder, {"start.sh": f"java -Xmx512M {' '.join(QUICK_JVM)} -jar server.jar"})


def test_a_first_config_runs_and_its_profile_names_the_plugin(project, server):
    before = stamps_of(server)
    said = project.call("tickbench", "init", ".", "--from", server)
    assert "minestom for Minecraft 26.1.2, by server.jar\n  2 plugins" in said
    assert "EULA" not in said
    assert {trial.split("/")[0] for trial in project.pending()} == {"where", "addons"}

    config = project.folder / "config/config.yaml"
    proposed = yaml.safe_load(config.read_bytes())
    where, addons = proposed["experiments"]
    where["params"] |= SMALL_LOAD | {"minutes": 0.05, "window_seconds": 3}
    addons["params"] |= SMALL_LOAD
    addons["minutes"] = 0.01
    config.write_text(yaml.safe_dump(proposed), encoding="utf-8")
    project.run()
    assert {row["status"] for row in project.table()} == {"ok"}
    rows = project.by("addon", "addons")
    assert (rows["Holograms"]["order"], rows["Chat"]["order"]) == ("1", "2")
    assert float(rows["Holograms"]["profile_share"]) > 0.3
    assert "Its time ran out" in project.summary
    assert stamps_of(server) == before


def test_a_plugin_that_fails_or_lacks_another_makes_the_trial_invalid(project, tmp_path):
    plugins = {"Bank": Plugin("Broken"), "Shops": Plugin(depend=("Bank",)), "Chat": Plugin()}
    mine = quick() | {"from": str(write_plugins(tmp_path / "server", plugins))}
    project.configure(load("e", ["mine"], **LIGHT), servers={"mine": mine})
    project.run()
    (row,) = project.table()
    assert row["status"] == "invalid"
    assert [name for name in plugins if name in row["reason"]] == ["Bank", "Shops"]


def test_a_combination_runs_in_turns_with_the_present_settings(project):
    params = SMALL_LOAD | LIGHT | {"choices": {"heap": ["600M"], "simulation_distance": [3]}}
    entry = {"name": "e", "kind": "tune", "servers": ["mine"], "minutes": 0.01, "params": params}
    project.configure(entry, servers={"mine": quick()})
    project.run()
    assert [row["status"] for row in project.table()] == ["ok", "ok"]
    (row,) = project.table("tune")
    assert (row["fresh_rounds"], row["changes_the_game"]) == ("1", "true")
    assert "There is no answer yet for mine: its time ran out" in project.summary
    assert not project.pending()
