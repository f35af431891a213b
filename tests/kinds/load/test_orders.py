"""The places, commands and orders of a load, as real servers need them."""

import itertools
import random
import re
import time
from types import SimpleNamespace

import pytest

from tests.project import load
from tickbench.kinds.load.groups import lay_out, plots_over
from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.load.players import Players
from tickbench.kinds.load.recipes.library import OURS
from tickbench.kinds.load.recipes.works import build_commands, populate_commands
from tickbench.kinds.load.staging import at_centre, set_rules
from tickbench.servers.exchange import Exchange
from tickbench.servers.namespaces import spelled_for

RULES_OFF = ("MobSpawning", "DaylightCycle", "WeatherCycle")


@pytest.fixture
def server_of(plan_of, tmp_path):
    def planned(server_type, minecraft="26.1.2"):
        (jar := tmp_path / "server.jar").write_bytes(b"PK\x05\x06" + bytes(18))
        settings = {"type": server_type, "minecraft": minecraft}
        settings |= {"jar": str(jar)} if server_type == "spigot" else {}
        return plan_of({"servers": {"s": settings}, "experiments": [load("e", ["s"])]}).servers["s"]

    return planned


@pytest.mark.parametrize(
    ("server", "outer", "inner"),
    [
        (("paper",), "minecraft:", "minecraft:"),
        (("folia", "1.20.6"), "minecraft:", "minecraft:"),
        (("paper", "1.20.4"), "minecraft:", ""),
        (("spigot",), "minecraft:", ""),
        (("fabric",), "", ""),
    ],
)
def test_game_commands_get_the_namespace_where_a_plugin_could_take_them(
    server_of, server, outer, inner
):
    server = server_of(*server)
    command = '{}execute in the_end run {}execute if entity @e[name="I run tp "] run {}tp a 0 0 0'
    exchange = Exchange(server.dialect, [plain := command.format("", "", ""), "tps"], server)
    assert exchange.to_send == [command.format(outer, inner, inner), "tps", f"{outer}difficulty"]
    assert exchange.commands == [plain, "tps"]


def test_a_users_command_stays_as_typed_and_is_still_awaited(server_of):
    paper, (pen,) = server_of("paper"), lay_out(LoadParams(groups=1))
    typed = ["give a b", "execute as a run tp b", "/wand", "setblock ~ ~ ~ stone"]
    exchange = Exchange(paper.dialect, [at_centre(pen, each) for each in typed], paper)
    ours = "minecraft:execute positioned 0 201 0 run "
    assert exchange.to_send[:-1] == [ours + each for each in typed]
    exchange.hear("The difficulty is Easy")
    assert exchange.has_run and not exchange.is_complete
    exchange.hear("Changed the block at 0, 201, 0")
    assert exchange.is_complete


def test_no_command_of_our_loads_or_types_is_left_to_a_plugin(server_of):
    paper = server_of("paper")
    commands = [*paper.type.prepare, *paper.type.survival, paper.dialect.count_command]
    for file in OURS.glob("*.yaml"):
        params = LoadParams(loads=[file.stem], groups=1, dimensions=["the_end"])
        for plot in plots_over(lay_out(params), params):
            recipe, cell = plot.recipe, plot.cells[0]
            own = [*build_commands(plot), *populate_commands(plot, cell, random.Random(1))]
            own += [*recipe.upkeep, *(each.command for each in recipe.proofs if each.command)]
            commands += map(cell.placed, own)
    parts = [part for each in commands for part in spelled_for(paper, each).split(" run ")]
    assert len(parts) > 100 and all(part.startswith("minecraft:") for part in parts)


def test_each_dimension_in_use_gets_the_rules_and_the_difficulty(server_of):
    params, sent = LoadParams(dimensions=["overworld", "the_end"], difficulty="hard"), []
    session = SimpleNamespace(
        server=server_of("paper", "1.21.4"), run_commands=lambda _, batch: sent.extend(batch)
    )
    set_rules(session, lay_out(params), params)
    rules = ("maxEntityCramming 0", *(f"do{each} false" for each in RULES_OFF))
    again = [*(f"gamerule {rule}" for rule in rules), "difficulty hard"]
    assert sent == ["difficulty hard", *(f"execute in minecraft:the_end run {c}" for c in again)]


def test_beside_a_server_with_regions_all_pens_are_far_from_the_spawn(plan_of):
    servers = {name: {"type": name} for name in ("paper", "folia")}
    experiments = [load("both", list(servers), groups=4), load("alone", ["paper"], groups=4)]
    places = {
        (trial.experiment.name, tuple(pen.x for pen in lay_out(LoadParams(**trial.params))))
        for trial in plan_of({"servers": servers, "experiments": experiments}).trials.values()
    }
    assert places == {("both", (8064, 8320) * 2), ("alone", (-128, 128) * 2)}


def test_no_grid_reaches_back_to_the_spawn():
    chance = random.Random(3)
    for _ in range(100):
        keys = {"groups": chance.randint(1, 200), "spacing": chance.randint(34, 100_000)}
        assert min(pen.x for pen in lay_out(LoadParams(**keys, far_from_spawn=True))) >= 5000


@pytest.mark.parametrize(("tps", "least_lines"), [(20, 195), (5, 145), (0.5, 14)])
def test_no_chatter_is_ever_taken_for_a_spammer(monkeypatch, tps, least_lines):
    """The game adds 20 for a line, takes off 1 for a tick, and kicks at 200."""
    now, lines = 0.0, []
    monkeypatch.setattr(time, "time", lambda: now)
    swarm = SimpleNamespace(
        order=lambda *_, **__: lines.append(now),
        time_packets_since=lambda _, moment: now * tps // 20 - moment * tps // 20,
    )
    params = LoadParams(groups=1, bots_per_group=1, activity="chatting")
    players = Players(SimpleNamespace(swarm=swarm, clock=lambda: now), lay_out(params), params)
    while (now := now + 0.05) < 600:
        players.act()
    count = 20
    for before, line in itertools.pairwise(lines):
        count = max(0, count - (line - before) * tps) + 20
        assert count < 200
    assert len(lines) >= least_lines


def test_no_redstone_cell_has_a_block_on_its_dropper_or_torch():
    params = LoadParams(loads=[{"load": "redstone", "count": 40}], groups=1)
    (plot,) = plots_over(lay_out(params), params)
    floors = {cell.corner[1] for cell in plot.cells}
    heights = re.findall(
        r"setblock \S+ ~(\d) \S+ \S+(?:dropper|torch)", "\n".join(plot.recipe.build)
    )
    assert len(floors) == 3 and len(heights) == 2
    assert floors.isdisjoint(floor + int(height) + 1 for floor in floors for height in heights)


@pytest.mark.parametrize("pen_size", [16, 32, 33, 64])
def test_every_item_is_within_16_blocks_of_a_bot_that_stands(pen_size):
    params = LoadParams(loads=[{"load": "items", "count": 3000}], groups=1, pen_size=pen_size)
    (pen,) = lay_out(params)
    assert (pen.roles, params.activity_in_effect) == (
        ["standing", "wandering"],
        "standing and wandering",
    )
    for cell in plots_over([pen], params)[0].cells:
        for corner, middle in zip(cell.corner[::2], (pen.x, pen.z), strict=True):
            assert middle - 16 <= corner and corner + cell.size[0] <= middle + 16
