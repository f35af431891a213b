import itertools
import random

import pytest

from tests.derived import study_of, table, write_tables
from tests.project import SMALL_LOAD
from tests.sections import as_markdown
from tests.stand_ins.evidence import store_attempt
from tickbench.analysis.next_trials import with_next_trials
from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.kinds.capacity.bracket import Bracket, find_bracket
from tickbench.kinds.capacity.params import CapacityParams
from tickbench.kinds.capacity.section import capacity_section
from tickbench.system.host import this_host
from tickbench.trials.attempts import attempts_at


def test_any_sharp_limit_is_bracketed_by_neighbours_in_few_probes():
    chance = random.Random(1)
    for _ in range(300):
        start, limit = chance.randint(1, 3000), chance.randint(0, 6000)
        precision = chance.choice([0.02, 0.1, 0.5, 1])
        params = CapacityParams(of="mobs", start=start, most=5000, precision=precision)
        sizes, asked = params.ladder(), set()

        def ask(size, repeat, asked=asked, limit=limit):
            asked.add((size, repeat))
            return size <= limit

        bracket = find_bracket(sizes, start, 3, ask)
        assert bracket.holds == max((size for size in sizes if size <= limit), default=None)
        assert bracket.fails == min((size for size in sizes if size > limit), default=None)
        if bracket.holds and bracket.fails:
            assert bracket.fails <= bracket.holds * (1 + precision) + 2
        assert len(asked) <= 24
        assert max(size for size, _ in asked) <= max(start, 2.1 * limit + 2)


def test_an_end_moves_out_until_its_repeats_agree():
    def ask(size, repeat):
        return size <= 30 or (size in (40, 50) and (repeat == 1) == (size == 40))

    assert find_bracket([10, 20, 30, 40, 50, 60, 70], 10, 3, ask) == Bracket(30, 60)


def entry(**params):
    fixed = {key: SMALL_LOAD[key] for key in ("bots_per_group", "warmup_ticks")}
    params = fixed | {"start": 2, "most": 32, "precision": 0.5} | params
    return {"name": "e", "kind": "capacity", "servers": ["s"], "params": params}


@pytest.fixture
def search(plan_of):
    def run(evidence, minutes=None, **params):
        experiment = entry(**params) | {"minutes": minutes}
        plan = plan_of({"servers": {"s": {"type": "flying-squid"}}, "experiments": [experiment]})
        tried = set()
        while (asked := with_next_trials(plan, tried).trials).keys() - tried:
            for trial in (each for each in asked.values() if not attempts_at(each)):
                store_attempt(trial, **evidence(trial.params["groups"]), host=this_host())
            tried |= asked.keys()
        write_tables(plan)
        (row,) = table("capacity")
        (finding,) = as_markdown(capacity_section(study_of(plan))).findings
        return (row["holds"], row["fails"], row["limited_by"]), finding

    return run


@pytest.mark.parametrize(
    ("too_many", "limited_by", "words"),
    [
        ({"tick_ms": 51}, "server", "A size of 11 was over budget in every repeat"),
        ({"stopped": (105, 106.5), "group_tps": {0: 18.5}}, "server", "over budget"),
        ({"group_tps": {0: 18.5}}, "bots", "gave out before the server did"),
        ({"kicked": 1}, "server", "over budget"),
        ({"cores": (0.5, 0.99, 0, 1.5)}, "bots", "gave out before the server did"),
        ({"group_tps": dict.fromkeys(range(32), 70)}, "bots", "gave out before the server did"),
        ({"cores": (1, 0.99, 0, 2), "tick_ms": 80}, "server", "over budget"),
        ({"failure": "the server crashed"}, "unproven", "so the server may hold more"),
    ],
)
def test_the_answer_says_what_set_the_limit(search, too_many, limited_by, words):
    answer, finding = search(lambda players: too_many if players > 9 else {}, activity="standing")
    assert answer == ("8", "11", limited_by)
    assert "s holds **8 standing players**" in finding
    assert words in finding


@pytest.fixture
def fitted(search):
    """Its true capacity is 60, and each probe takes half a minute."""

    def run(minutes, beyond=lambda players: {}):
        clock = itertools.count(1000 + 30 * len([*paths.TRIALS.glob("*/*/*/*")]), 30)

        def evidence(players):
            noise = random.Random(start := next(clock)).lognormvariate(0, 0.08)
            tick = 40 * (players / 60) ** 1.5 * noise
            return {"tick_ms": tick, "started": start, "ended": start + 26} | beyond(players)

        params = {"start": 16, "most": 200, "precision": 0.1, "budget_ms": 40, "warmup": "fixed"}
        answer, finding = search(evidence, minutes, **params)
        return answer, finding, table("capacity")[0]

    return run


def test_a_fit_gives_an_estimate_with_an_interval_and_more_time_carries_on(fitted):
    _, finding, first = fitted(minutes=2.2)
    assert (first["probes"], "Its time ran out" in finding) == ("4", True)
    answer, finding, row = fitted(minutes=15)
    low, estimate, high = (int(row[key]) for key in ("ci_low", "estimate", "ci_high"))
    assert low < 60 < high and high - low <= 0.21 * estimate
    assert (answer[2], len([*paths.TRIALS.glob("*/*/*/*")])) == ("server", int(row["probes"]))
    assert f"holds **about {estimate} wandering players** (95% interval {low} to {high}" in finding


def test_the_fit_claims_nothing_where_the_bots_set_the_limit(fitted):
    answer, _, row = fitted(
        15, lambda players: {"cores": (0.5, 0.99, 0, 1.5)} if players > 24 else {}
    )
    assert (answer, row["estimate"]) == (("23", "25", "bots"), "")


def test_a_search_that_reaches_its_end_says_so(search):
    answer, finding = search(lambda players: {})
    assert answer == ("32", "", "most")
    assert "wandering players" in finding
    assert "raise `most`" in finding


def test_a_server_that_never_ran_has_no_capacity(search):
    answer, finding = search(lambda players: {"failure": "no start"})
    assert answer == ("", "", "unfinished")
    assert "no answer yet" in finding


def test_another_budget_is_answered_from_the_same_probes(search):
    search(lambda players: {"tick_ms": players * 5.5})
    made = set(paths.TRIALS.glob("*/*/*/r1-*"))
    answer, _ = search(lambda players: {"tick_ms": players * 5.5}, budget_ms=45, most=64)
    assert answer == ("8", "11", "server")
    assert set(paths.TRIALS.glob("*/*/*/r1-*")) == made


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"groups": 3}, "groups: is what the search sets"),
        ({"of": "mobs", "mobs": 3}, "mobs: is what the search sets"),
        ({"most": 5000}, "the limit is 1,024"),
        ({"start": 33}, "more than most"),
        ({"of": "mobs", "activity": "exploring"}, "no mobs to search for|leave the mobs"),
    ],
)
def test_a_search_that_cannot_work_is_refused(plan_of, params, words):
    with pytest.raises(UserError, match=words):
        plan_of({"servers": {"s": {"type": "minestom"}}, "experiments": [entry(**params)]})
