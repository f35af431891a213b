"""Loads as data: how they are found, refused, laid out and judged, with no server."""

import gzip
import itertools
import json
import random
import struct
import zipfile
from pathlib import Path

import pytest

from tests.project import load
from tickbench.base.errors import UserError
from tickbench.kinds.load.groups import lay_out, plots_over
from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.load.recipes.packs import add_packs
from tickbench.kinds.load.recipes.works import build_commands
from tickbench.kinds.load.roles import roles_in_a_group
from tickbench.servers.dialect import dialect_named

OWN = "cell: [2, 2, 2]\nbuild:\n  - setblock ~ ~ ~ stone\n\nproofs: []\n"


def config(server="minestom", kind="load", metric=None, **params):
    entry = load("e", ["s"], **{"mobs": 0, "pen_size": 32} | params) | {"kind": kind}
    settings = {"type": server} | ({"minecraft": "1.20.4"} if server == "vanilla" else {})
    return {"servers": {"s": settings}, "experiments": [entry | {"metric": metric}]}


def params_of(plan):
    return LoadParams.model_validate(plan.experiments[0].configs["default"])


def save(name, content):
    (file := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)


def structure(*size):
    return gzip.compress(b"\x0a\0\0\x09\0\4size\x03" + struct.pack(">4i", 3, *size) + b"\0")


def test_an_own_load_is_the_same_however_it_was_saved_and_is_kept_in_the_plan(plan_of):
    def planned(text):
        save("loads/My Farm.YAML", text)
        return plan_of(config(loads=[{"load": "my farm", "count": 3}]))

    clean = planned(OWN)
    assert (
        planned("\ufeff# mine\n" + OWN.replace("\n", "\r\n")).trials.keys() == clean.trials.keys()
    )
    assert planned(OWN.replace("stone", "dirt")).trials.keys() != clean.trials.keys()
    Path("loads/My Farm.YAML").unlink()
    assert params_of(clean).recipes["my farm"].build == ["setblock ~ ~ ~ stone"]


def test_a_mix_is_taken_apart_and_adds_up_with_other_loads(plan_of):
    params = params_of(plan_of(config(loads=[{"load": "survival", "count": 2}, "items"])))
    assert params.load_counts["hoppers"] == 120 and params.load_counts["items"] == 101
    assert (params.difficulty_in_effect, params.is_survival) == ("normal", True)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"loads": ["hopers"]}, "unknown load 'hopers'. Did you mean 'hoppers'"),
        ({"loads": [{"load": "items", "count": 0}]}, r"loads\[0\].count: should be greater"),
        ({"loads": [{"count": 2}]}, "load: this key is required"),
        ({"loads": ["redstone"]}, "no 'redstone' among its 'mechanics'"),
        ({"loads": ["hoppers"], "server": "vanilla"}, "written for Minecraft 1.20.5 and later"),
        ({"loads": ["items"], "pen_size": 8}, "needs a 'pen_size' of at least 16"),
        ({"loads": [{"load": "hoppers", "count": 10**6}]}, "do not fit under the sky"),
        ({"loads": ["hoppers"], "window_seconds": 700}, "a window of at most 650 s"),
        ({"loads": ["chasers"], "gamemode": "creative"}, "need bots in survival mode"),
        ({"loads": ["items"], "activity": "exploring"}, "these bots have none"),
        ({"loads": ["bad"]}, r"bad.yaml:2: biuld: unknown key. Did you mean 'build'"),
        ({"loads": ["loop"]}, "the mix 'loop' has another in it"),
        ({"loads": ["gone.nbt"]}, "there is no structure"),
        ({"loads": ["text.nbt"]}, "is not a structure block's file"),
        ({"loads": ["long.nbt"]}, "is over 64 blocks long"),
        ({"loads": ["loads"]}, "has no pack.mcmeta"),
        ({"loads": ["a"], "recipes": {"a": {"per_cell": "x"}}}, "recipes.a.per_cell: should be"),
        ({"activity": "biulding"}, "Did you mean 'building'"),
        ({"activity": {"building": 0}}, "shares above 0"),
        ({"activity": {"standing": 9, "building": 1}}, "no bot of 1 in a group would be building"),
        ({"activity": "fighting"}, "a fighter needs another"),
        ({"activity": "building", "server": "flying-squid"}, "no 'building' among"),
        ({"metric": "chat_ms_p99"}, "needs bots that are chatting"),
        ({"metric": "chat_ms_p99", "activity": "chatting", "turns": True}, "in 'turns'"),
        ({"bots_on": "-oProxyCommand=x"}, "should be a host as ssh takes it"),
        ({"bots_on": "far", "client": "mineflayer"}, "need 'client: light'"),
        ({"kind": "capacity", "of": "hopers"}, "Did you mean 'hoppers'"),
        ({"kind": "capacity", "of": "mobs", "latency_budgets": {"x": 1}}, "unknown latency 'x'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_work_is_refused_with_its_cause(plan_of, keys, message):
    save("loads/bad.yaml", "cell: [1, 1, 1]\nbiuld: [x]\n")
    save("loads/loop.yaml", "mix: [{load: loop}]\n")
    save("text.nbt", "words")
    save("long.nbt", structure(65, 1, 1))
    with pytest.raises(UserError, match=message):
        plan_of(config(**keys))


def test_a_structure_and_a_datapack_go_into_the_world(plan_of, tmp_path):
    save("my farm.nbt", structure(3, 4, 5))
    save("pack/pack.mcmeta", "{}")
    with zipfile.ZipFile("other.zip", "w") as archive:
        archive.writestr("pack.mcmeta", "{ }")
    keys = config("vanilla", loads=[{"load": "my farm.nbt", "count": 2}, "pack", "other.zip"])
    params = params_of(plan := plan_of(keys))
    add_packs(params.recipes.values(), tmp_path / "world")
    packs = tmp_path / "world/datapacks"
    farm = plots_over(lay_out(params), params)[0]
    (placing,) = build_commands(farm)
    (file,) = packs.glob(f"*/data/tickbench/structure/{placing.split()[2].partition(':')[2]}.nbt")
    assert file.read_bytes() == Path("my farm.nbt").read_bytes()
    assert "pack" in json.loads((file.parents[3] / "pack.mcmeta").read_bytes())
    assert len(list(packs.iterdir())) == 3 and [c.size for c in farm.cells] == [(3, 4, 5)] * 2
    save("pack/data/a.mcfunction", "say hello")
    assert plan_of(keys).trials.keys() != plan.trials.keys()


@pytest.mark.parametrize("seed", range(5))
def test_cells_never_overlap_and_hold_every_unit_once(seed):
    chance = random.Random(seed)
    names = chance.sample(["items", "hoppers", "animals", "trading-hall", "water", "chasers"], 4)
    counts = {name: chance.randint(1, 40) for name in names}
    loads = [{"load": name, "count": count} for name, count in counts.items()]
    params = LoadParams(loads=loads, groups=chance.randint(2, 5), pen_size=chance.randint(27, 40))
    taken = set()
    for plot in plots_over(lay_out(params), params):
        units = sorted(unit for cell in plot.cells for unit in cell.units)
        spare = 0 if plot.recipe.populate else -counts[plot.name] % plot.recipe.per_cell
        assert units == list(range(counts[plot.name] + spare))
        for cell in plot.cells:
            spans = [range(at, at + side) for at, side in zip(cell.corner, cell.size, strict=True)]
            blocks = set(itertools.product(*spans))
            assert taken.isdisjoint(blocks)
            taken |= blocks
            for span, edge in zip(spans[::2], cell.pen.corner, strict=True):
                assert edge <= span.start and span.stop <= edge + params.pen_size


def test_a_search_over_a_load_ends_where_the_sky_is_full(plan_of):
    keys = config(kind="capacity", of="Hoppers", start=400, loads=["items"])
    sizes = [each["loads"] for each in plan_of(keys).experiments[0].configs.values()]
    assert {each[0]["count"] for each in sizes} == {1}
    # Above one floor of items: 52 layers of 192 lines of four.
    assert sizes[-1][1] == {"load": "Hoppers", "count": 39_936}
    assert 800 in [each[1]["count"] for each in sizes]


def test_shares_are_dealt_out_and_the_first_bot_never_leaves():
    roles = roles_in_a_group({"rejoining": 15, "wandering": 60, "building": 25}, 8)
    assert roles == [*["wandering"] * 5, *["building"] * 2, "rejoining"]
    assert roles_in_a_group({"rejoining": 1}, 3) == ["standing", "rejoining", "rejoining"]
    typed = LoadParams(activity={"Chatting": "50%", "BUILDING": "50%"})
    assert typed.activity_in_effect == "50% chatting, 50% building"


def test_every_kind_of_reply_gives_its_number():
    replies = ["Test passed. Count: 7", "Test failed", "Test passed", "<ann> 5", "Gave 1 [Stone]"]
    replies += ["Successfully filled 49 block(s)", "No blocks were filled"]
    assert sorted(dialect_named("vanilla").counts(replies)) == [0, 0, 1, 7, 49]


def test_a_matrix_of_loads_is_described_in_words(plan_of):
    matrix = {"loads": [[{"load": "items", "count": 500}, {"load": "hoppers", "count": 8}]]}
    entry = load("e", ["s"], matrix, mobs=0, pen_size=16)
    (experiment,) = plan_of(
        {"servers": {"s": {"type": "minestom"}}, "experiments": [entry]}
    ).experiments
    assert [*map(experiment.describe, experiment.configs)] == ["loads 500 × items; 8 × hoppers"]
