"""`client: none`, on the real Minestom host with a plugin that turns every client away."""

from types import SimpleNamespace

import pytest

from tests.in_process import run_jobs
from tests.project import load, quick
from tests.stand_ins.plugins import Plugin, write_plugins
from tickbench.base.errors import UserError
from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.load.without_bots import check_kept_loaded
from tickbench.servers.dialect import dialect_named
from tickbench.trials.assessment import Assessment

SHORT = {"groups": 2, "pen_size": 16, "view_distance": 2, "warmup_ticks": 40, "window_seconds": 3}


@pytest.mark.parametrize(
    ("server", "kind", "params", "message"),
    [
        ("folia", "load", {}, "a console that can reach the world"),
        ("minestom", "load", {"activity": "chatting"}, "there is no bot"),
        ("minestom", "capacity", {}, "there are no players"),
    ],
)
def test_what_needs_bots_is_refused(plan_of, server, kind, params, message):
    entry = {"name": "e", "kind": kind, "servers": ["s"], "params": params | {"client": "none"}}
    with pytest.raises(UserError, match=message):
        plan_of({"servers": {"s": {"type": server}}, "experiments": [entry]})


@pytest.mark.parametrize(
    ("villagers", "answers", "problem"), [("0", 1, ""), ("32", 1, "idles"), ("0", 0, "0 of 1")]
)
def test_a_server_that_idles_its_mobs_or_keeps_nothing_loaded_is_noticed(
    villagers, answers, problem
):
    ranges = {"world-settings.default.entity-activation-range.villagers": villagers}
    evidence = SimpleNamespace(
        dialect=dialect_named("vanilla"),
        contents=SimpleNamespace(settings={"spigot.yml": ranges}),
        replies=lambda _: ["No chunks were marked for force loading"] * answers,
    )
    check_kept_loaded(LoadParams(client="none", groups=1), evidence, result := Assessment())
    assert [problem in each for each in result.problems] == [True] * bool(problem)


@pytest.mark.slow
def test_a_server_that_refuses_bots_is_measured_without_them(project, tmp_path):
    server = quick() | {"from": str(write_plugins(tmp_path / "smp", {"Door": Plugin("Bouncer")}))}
    loads = [{"load": "hoppers", "count": 16}, {"load": "items", "count": 20}]
    search = {"of": "mobs", "start": 20, "most": 20, "client": "none"}
    project.configure(
        load("bots", ["s"], client="light", mobs=0, **SHORT),
        load("none", ["s"], client="none", mobs=40, loads=loads, **SHORT),
        {
            "name": "holds",
            "kind": "capacity",
            "servers": ["s"],
            "repeats": 1,
            "params": SHORT | search,
        },
        servers={"s": server},
    )
    run_jobs(project, code=1)
    rows = project.by("experiment")
    assert rows["bots"]["reason"].endswith("set 'client: none'")
    assert (rows["none"]["status"], rows["none"]["reason"]) == ("ok", "")
    assert (float(rows["none"]["mobs_at_end"]), float(rows["none"]["bot_cores"])) == (40, 0)
    assert float(rows["none"]["load_work"]) > 0.9
    assert float(rows["holds"]["within_budget"]) == 1
