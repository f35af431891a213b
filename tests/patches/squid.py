"""Runs a scenario on the real flying-squid host, built as a config would build it."""

import json
from pathlib import Path

from tests.project import load
from tickbench.planning.planner import make_plan
from tickbench.planning.sources import Sources
from tickbench.servers.builds.build import Build
from tickbench.servers.tools import TOOLS, node_environment, node_program
from tickbench.system.child import Child
from tickbench.system.ports import free_port


def play(folder, script, scenario, patches, view_distance):
    """Without patches, on the stock host."""
    host = TOOLS["flying-squid-host"]
    settings = {"type": "flying-squid"} | ({"patches": patches} if patches else {})
    config = {"servers": {"s": settings}, "experiments": [load("e", ["s"])]}
    needed = Build(make_plan(Sources(overrides=config)).servers["s"]) if patches else host
    needed.install()

    folder = folder / ("-".join(patches) or "stock")
    folder.mkdir()
    (folder / "server.properties").write_text(
        f"server-port={free_port()}\nview-distance={view_distance}\nmax-players=9\n"
        "level-name=world\nlevel-seed=7\ngamemode=creative\ndifficulty=easy\n"
    )
    launcher = needed.product if patches else host.source / "launcher.js"
    command = [node_program(), "--expose-gc", Path(__file__).with_name(script), launcher, scenario]
    log, environment = folder / "console.log", {} if patches else node_environment(host)
    with Child(command, folder=folder, log=log, environment=environment) as server:
        assert server.exit_code(wait=300) == 0, log.read_text(encoding="utf-8")
    return json.loads((folder / "result.json").read_bytes())
