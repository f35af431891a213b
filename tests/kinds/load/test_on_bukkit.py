"""A load outside the overworld, on stand-ins with a plugin that has the game's command names.

No Mojang software is involved, so `accept_eula` here accepts nothing.
"""

import pytest

from tests.in_process import run_jobs
from tests.project import Project, load, quick
from tests.stand_ins.addons import plugin
from tests.stand_ins.jars import build_stand_in

TAKEN = ("tp", "give", "gamemode", "time", "difficulty", "gamerule", "op", "summon", "fill")
FLAVOURS = ("paper", "spigot", "folia")


@pytest.mark.slow
def test_only_the_users_own_commands_reach_the_plugin(java, minestom_jar, installed, tmp_path):
    cache = tmp_path / "cache"  # so that no stand-in gets into the real one
    cache.mkdir()
    for tool in map(installed, ("jdk", "jfr-reader")):
        (cache / tool.folder.name).symlink_to(tool.folder)
    commands = ", ".join(f"{name}: {{}}" for name in TAKEN)
    homes = tmp_path / "Homes.jar"
    homes.write_bytes(plugin("Homes", more=f"folia-supported: true\ncommands: {{{commands}}}"))
    jars = {name: build_stand_in(name, java, minestom_jar, tmp_path) for name in FLAVOURS}
    params = {"dimensions": ["the_nether"], "client": "light", "window_seconds": 3}
    params |= {"setup_commands": ["time set 5"], "activity": "building"}
    project = Project(tmp_path, TICKBENCH_CACHE=str(cache))
    project.configure(
        load("e", list(FLAVOURS), **params),
        servers={n: quick(n, jar=str(jar), plugins=[str(homes)]) for n, jar in jars.items()},
        accept_eula=True,
    )
    run_jobs(project)
    for name, row in project.by("server").items():
        assert (name, row["status"], row["reason"], row["mobs_at_end"]) == (name, "ok", "", "10.0")
        batches = (project.folder / row["evidence"] / "commands.jsonl").read_text(encoding="utf-8")
        # On Spigot no plugin's command can follow `run`.
        assert batches.count("[Homes] Took") == batches.count("Took /time") == (name != "spigot")
        assert batches.count("spawn_mobs is now set to: false") == 2
        assert " tp g0b0 8188 201 " in batches
