"""On Folia the bots send the commands and hear the answers. A stand-in speaks its dialect.

No Mojang software is involved, so `accept_eula` here accepts nothing.
"""

import pytest

from tests.project import Project, quick
from tests.stand_ins.jars import build_stand_in


@pytest.mark.slow
def test_the_built_in_scenarios_are_met_through_the_bots(java, minestom_jar, installed, tmp_path):
    cache = tmp_path / "cache"  # so that no stand-in gets into the real one
    cache.mkdir()
    for tool in map(installed, ("jdk", "node", "bots", "jfr-reader")):
        (cache / tool.folder.name).symlink_to(tool.folder)
    jar = build_stand_in("folia", java, minestom_jar, tmp_path)
    project = Project(tmp_path, TICKBENCH_CACHE=str(cache))
    project.configure(
        {"name": "jobs", "kind": "behaviour", "servers": ["folia"], "params": {"idle_ticks": 40}},
        servers={"folia": quick("folia", jar=str(jar))},
        repeats=1,
        accept_eula=True,
    )
    project.run()
    (row,) = project.table()
    assert (row["status"], row["reason"], row["scenarios_met"]) == ("ok", "", "3.0")
    assert (
        '"sender":"watcher2"' in (project.folder / row["evidence"] / "commands.jsonl").read_text()
    )
