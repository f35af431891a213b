import random

import pytest

from tests.derived import table
from tests.kinds.made_up import config, summary_after
from tests.stand_ins.addons import plugin, write_files
from tickbench.base.errors import UserError
from tickbench.kinds.addons.order import in_order
from tickbench.servers.addons import read_addon

NEEDS = {"Bank": "", "Chat": "", "Kits": "", "Pets": "Chat", "Shops": "Bank", "Warps": ""}


@pytest.fixture
def mine(tmp_path):
    jars = {f"plugins/{n}.jar": plugin(n, more=f"depend: [{on}]") for n, on in NEEDS.items()}
    return {"type": "minestom", "from": str(write_files(tmp_path / "my server", jars))}


def tick_with(**costs):
    return lambda server: (
        10 + sum(ms for name, ms in costs.items() if f"{name}.jar" not in server.settings.without)
    )


def test_the_costly_are_ranked_and_the_rest_bounded(plan_of, mine, no_charts):
    summary = summary_after(plan_of(config("addons", mine)), tick_with(Bank=2, Pets=5))
    rows = table("addons")
    assert [row["addon"] for row in rows if row["stands_out"] == "true"] == ["Pets", "Bank"]
    for row in rows:
        truth = {"Pets": 5, "Bank": 2}.get(row["addon"], 0)
        assert float(row["ci_low"]) < truth < float(row["ci_high"])
    assert summary.index("Pets costs") < summary.index("Bank costs")
    assert "None of the other 4 costs over 0." in summary
    assert "tickbench's own model" in summary


def test_one_that_speeds_the_server_up_is_named_as_such(plan_of, mine, no_charts):
    summary = summary_after(plan_of(config("addons", mine)), tick_with(Kits=-4))
    assert "Kits saves " in summary


def test_raising_the_minutes_carries_on(plan_of, mine, no_charts):
    summary = summary_after(plan_of(config("addons", mine, 3)), tick_with(Pets=5))
    first = {row["trial"] for row in table("trials")}
    assert "Its time ran out" in summary
    assert "**Pets**" not in summary
    assert "Pets costs" in summary_after(plan_of(config("addons", mine)), tick_with(Pets=5))
    assert first < {row["trial"] for row in table("trials")}


def test_a_server_that_cannot_do_without_them_gets_no_figure(plan_of, mine, no_charts):
    def evidence(server):
        return "it crashed" if server.settings.without else 10

    summary = summary_after(plan_of(config("addons", mine)), evidence)
    assert "There is no answer: mine has no valid round with and without its addons." in summary
    assert len(table("trials")) == 7


def test_what_is_kept_stays_with_all_that_it_needs(plan_of, mine):
    servers = plan_of(config("addons", mine, keep=["shops"])).servers.values()
    gone = {name for server in servers for name in server.settings.without}
    assert gone == {"Chat.jar", "Kits.jar", "Pets.jar", "Warps.jar"}


def test_none_is_left_out_before_one_that_needs_it(tmp_path):
    chance = random.Random(1)
    for _ in range(30):
        needs = {name: chance.sample("abcdefg", chance.randint(0, 2)) for name in "abcdefg"}
        jars = {name: plugin(name, more=f"depend: {on}") for name, on in needs.items()}
        folder = write_files(tmp_path, jars)
        units = in_order([read_addon(folder / name, "minestom") for name in jars], [])
        places = {each.name: at for at, unit in enumerate(units) for each in unit}
        assert sum(map(len, units)) == len(places) == 7
        assert all(places[name] <= places[other] for name, on in needs.items() for other in on)


def test_mistakes_are_named(plan_of, mine):
    with pytest.raises(UserError, match=r"'keep' names 'Pet', which it lacks.*Pets"):
        plan_of(config("addons", mine, keep=["Pet"]))
    with pytest.raises(UserError, match="mine has no mods or plugins to leave out"):
        plan_of(config("addons", {"type": "minestom"}))
    repeated = config("addons", mine)
    repeated["experiments"][0]["repeats"] = 3
    with pytest.raises(UserError, match="chooses its own rounds"):
        plan_of(repeated)
