"""Freezes and ageing reach every kind of answer, on made-up evidence with a window of 20 s."""

import pytest

from tests.derived import comparisons_of, finding_of, table
from tests.kinds.bisect.repository import commit
from tests.kinds.made_up import config, summary_after
from tests.project import load
from tests.stand_ins.addons import plugin, write_files
from tests.stand_ins.evidence import store_attempt
from tickbench.analysis.next_trials import with_next_trials
from tickbench.base.errors import UserError
from tickbench.kinds.load import MEASUREMENT as LOAD
from tickbench.kinds.registry import params_of
from tickbench.trials.identity import Identity

EVERY_4_S = [(at, 700) for at in range(1, 20, 4)]
# They lose 3.5 s of the 20, which leaves 335 ticks.
COST_OF_THOSE = 5 * 700 / 335
pytestmark = pytest.mark.usefixtures("no_charts")


@pytest.fixture
def mine(tmp_path):
    jars = {f"plugins/{name}.jar": plugin(name) for name in ("Bank", "Chat", "Kits", "Pets")}
    return {"type": "minestom", "from": str(write_files(tmp_path / "mine", jars))}


@pytest.fixture
def compared(plan_of, mine):
    def plan(servers=None, params=None, **keys):
        entry = {"name": "e", "kind": "load", "servers": ["base", "new"], "repeats": "auto"}
        entry |= {"params": {"groups": 1, "bots_per_group": 1, "mobs": 10} | (params or {})}
        servers = servers or {"base": mine, "new": mine}
        return plan_of({"servers": servers, "experiments": [entry | keys]})

    return plan


def verdict():
    (row,) = table("verdicts")
    return row["verdict"], float(row["ci_low"] or "nan"), float(row["ci_high"] or "nan")


def when_new(evidence, usual=20):
    return lambda trial: evidence if trial.server.name == "new" else usual


@pytest.mark.parametrize("repeats", ["auto", 3])
def test_a_freeze_that_no_round_sees_counts_at_its_weight(compared, repeats):
    frozen = when_new({"tick_ms": 19, "freezes": EVERY_4_S})
    young = {"base": 20, "new": 19}
    summary = summary_after(compared(repeats=repeats), lambda s: young[s.name], frozen)
    found, low, high = verdict()
    assert found == "worse"
    assert low < (19 + COST_OF_THOSE) / 20 < high < 1.8
    assert "% shorter, but it freezes for 700 ms every 4 s." in summary


def test_a_freeze_that_falls_into_every_round_is_not_counted_twice(compared):
    def young(server):
        return {"tick_ms": 20, "freezes": [(5, 3000)] * (server.name == "new")}

    summary_after(compared(), young, lambda trial: 20)
    assert verdict()[0] == "same"


def test_a_server_that_ages_is_judged_when_it_is_old(compared):
    summary = summary_after(compared(), lambda server: 20, when_new(40))
    found, low, high = verdict()
    assert (found, low < 2 < high) == ("worse", True)
    assert "short rounds gave another ratio" in summary


def test_servers_that_age_alike_are_the_same(compared):
    summary = summary_after(compared(), lambda server: 20, lambda trial: 30)
    assert verdict()[0] == "same"
    assert "Long runs agreed with the rounds" in summary


def test_a_lone_freeze_gets_more_long_runs_while_there_is_time(compared):
    summary_after(
        compared(minutes=60), lambda s: 20, when_new({"tick_ms": 20, "freezes": [(5, 900)]})
    )
    found, low, high = verdict()
    assert (found, low < 1 + 900 / 383 / 20 < high) == ("worse", True)
    assert sum("long-run" in row["config"] for row in table("trials")) > 2


def test_a_server_that_dies_in_its_long_run_gets_no_verdict(compared):
    summary = summary_after(compared(), lambda server: 20, when_new("it ran out of memory"))
    assert verdict()[0] == "inconclusive"
    assert "the long run of new failed" in summary


def test_who_gets_a_long_run(plan_of, compared):
    def has_one(**keys):
        return any(t.is_long_run for t in with_next_trials(compared(**keys)).trials.values())

    ours = {"base": {"type": "minestom"}, "new": {"type": "flying-squid"}}
    repeating = {"repeat_commands": ["save-all"], "repeat_ticks": 6000}
    assert has_one() and has_one(repeats=3) and has_one(servers=ours, params=repeating)
    assert not has_one(servers=ours) and not has_one(long_run_seconds=0) and not has_one(repeats=1)
    assert not has_one(repeats=3, params={"window_seconds": 5})
    with pytest.raises(UserError, match="restart has no long runs"):
        entry = {"name": "e", "kind": "restart", "servers": ["base"], "long_run_seconds": 60}
        plan_of({"servers": ours, "experiments": [entry]})


def test_a_long_run_holds_the_autosave_and_never_pauses(compared):
    first = next(iter(with_next_trials(compared()).trials.values()))
    params = params_of(first)
    assert (params.age_seconds, params.turns) == (300, False)
    assert params.window_seconds > 300 and params.window_ticks > 6000


@pytest.mark.parametrize(
    ("long_runs", "obstacle"),
    [
        ([], "no long run shows"),
        ([{"mspt_mean": 70, "cpu_ms_per_tick": 4}], "ticks wait"),
        ([{"mspt_mean": 5, "cpu_ms_per_tick": 55}], "other threads"),
        ([{"mspt_mean": 5, "cpu_ms_per_tick": 6.5}], ""),
    ],
)
def test_a_build_takes_turns_only_if_its_long_run_allows(compared, tmp_path, long_runs, obstacle):
    commit(tmp_path, "first")
    fork = {"type": "flying-squid", "source": {"git": str(tmp_path), "revision": "HEAD"}}
    trial = next(iter(with_next_trials(compared({"base": fork, "new": fork})).trials.values()))
    found = LOAD.obstacle_to_turns(params_of(trial), trial.server, long_runs) or ""
    assert (obstacle in found, bool(found)) == (True, bool(obstacle))


def with_addons(trial):
    gone = trial.server.settings.without
    freezes = [] if "Bank.jar" in gone else EVERY_4_S
    return {"tick_ms": 10 if "Kits.jar" in gone else 30, "freezes": freezes}


def test_addons_names_the_one_that_freezes_and_the_one_that_sets_in_late(plan_of, mine):
    summary = summary_after(plan_of(config("addons", mine)), lambda server: 10, with_addons)
    rows = {row["addon"]: row for row in table("addons")}
    assert {name for name, row in rows.items() if row["stands_out"] == "true"} == {"Bank", "Kits"}
    for name, truth in {"Bank": COST_OF_THOSE, "Kits": 20, "Chat": 0, "Pets": 0}.items():
        assert float(rows[name]["ci_low"]) < truth < float(rows[name]["ci_high"])
    assert "and freezes it for 700 ms every 4 s." in summary
    assert "once the server has aged" in summary


def test_addons_needs_one_long_run_if_that_shows_nothing(plan_of, mine):
    summary_after(plan_of(config("addons", mine)), lambda server: 10)
    assert sum("long-run" in row["config"] for row in table("trials")) == 1


def test_addons_that_has_no_time_for_long_runs_says_what_it_saw(plan_of, mine):
    summary = summary_after(plan_of(config("addons", mine, 4.5)), lambda server: 10, with_addons)
    assert "freezes for 700 ms every 4 s, and long runs have yet to confirm why" in summary
    assert "in the usual tick of a young server" in summary


def test_tune_does_not_recommend_settings_that_freeze(plan_of, mine):
    def young(server):
        return 18 if server.variant else 20

    def old(trial):
        return {"tick_ms": 18, "freezes": EVERY_4_S} if trial.server.variant else 20

    summary = summary_after(plan_of(config("tune", mine, choices={"heap": ["2G"]})), young, old)
    assert "Nothing beat what you have" in summary
    assert [row["verdict"] for row in table("tune")] == ["worse"]


def test_bisect_finds_the_commit_that_makes_it_age(plan_of, tmp_path):
    commits = [commit(tmp_path, f"Change {number}") for number in range(6)]
    server = {"type": "flying-squid", "source": {"git": str(tmp_path), "revision": "HEAD"}}
    plan = plan_of(config("bisect", server, good="HEAD~5", bad="HEAD"))
    summary = summary_after(
        plan, lambda s: 10, lambda t: 20 if commits.index(t.server.variant.commit) >= 3 else 10
    )
    assert [row["commit"] for row in table("bisect") if row["role"] == "step"] == [commits[3]]
    assert "each round is a long run" in summary


@pytest.mark.parametrize(("old_ms_per_mob", "truth"), [(0.4, 125), (0.8, 62.5)])
def test_capacity_is_what_an_old_server_holds(plan_of, mine, old_ms_per_mob, truth):
    entry = config("capacity", mine, 60, of="mobs", start=100)
    del entry["experiments"][0]["params"]["mobs"]

    def tick(trial):
        return trial.params["mobs"] * (old_ms_per_mob if trial.is_long_run else 0.4)

    summary_after(plan_of(entry), None, tick)
    (row,) = table("capacity")
    assert truth * 0.85 < float(row["ci_low"]) <= truth + 0.5
    assert truth - 0.5 <= float(row["ci_high"]) < truth * 1.15


def test_turns_of_the_older_method_give_no_verdict_on_a_server_that_may_wait(plan_of, mine):
    entry = load("e", ["base", "new"], repeats=3)
    plan = plan_of({"servers": {"base": mine, "new": mine}, "experiments": [entry]})
    older = Identity(params={}, server={}, method={"method version": 1})
    for trial in plan.trials.values():
        folder = store_attempt(trial, 10 if trial.server.name == "new" else 20, identity=older)
        (folder / "pauses.csv").write_text("start,end\n")
    (found,) = comparisons_of(plan)
    assert (found.verdict, found.ratio.value) == ("inconclusive", pytest.approx(0.5))
    assert "an older method measured new in turns" in finding_of(plan, found)


@pytest.mark.parametrize(("packets", "is_said"), [(60, True), (95, False)])
def test_a_finding_says_when_the_mobs_move_less(plan_of, packets, is_said):
    servers = {name: {"type": "flying-squid"} for name in ("base", "new")}
    plan = plan_of({"servers": servers, "experiments": [load("e", [*servers], repeats=3)]})
    for trial in plan.trials.values():
        store_attempt(trial, packets_per_tick=packets if trial.server.name == "new" else 100)
    assert ("fewer packets a tick" in finding_of(plan, comparisons_of(plan)[0])) == is_said


@pytest.mark.parametrize("is_ours", [True, False])
def test_a_verdict_without_long_runs_says_so_unless_the_code_is_ours(compared, mine, is_ours):
    patched = {"type": "minestom", "patches": ["remember-empty-poi-searches"]}
    servers = dict.fromkeys(("base", "new"), patched if is_ours else mine)
    summary = summary_after(compared(servers, repeats=3, long_run_seconds=0), lambda server: 20)
    assert ("There was no long run" in summary) != is_ours
