from types import SimpleNamespace as Made

from tickbench.kinds.section import Styled
from tickbench.kinds.soak.culprits import Culprits
from tickbench.profiling.stalls import Stall, groups_of


def culprits(steady_ms, *freezing):
    """A soak of 1,000 ticks with one steady plugin. Each that freezes loses 1 ms a tick."""
    figures = {"mspt_mean": steady_ms + 1 + len(freezing), "ticks": 1000}
    trial = Made(server=Made(type=Made(caveat="")))
    usual = [Stall(ms=steady_ms, cause="computing", addon="Claims")]
    usual += [Stall(ms=0.1, cause="computing", work=f"work {n}") for n in range(9)]
    stalls = [
        Stall(at_s=10 * n, ms=250, lost_ms=250, cause="disk", addon=name)
        for name in freezing
        for n in range(4)
    ]
    outcome = Made(assessment=Made(figures=figures), trial=trial)
    return Culprits(Made(outcome=outcome, causes=Made(usual_costs=lambda: usual), stalls=stalls))


def advice(found):
    return [each.words for each in found.sentences() if isinstance(each, Styled)]


def test_advice_is_for_the_largest_cost_that_players_would_feel():
    assert advice(culprits(10, "Backup")) == [
        "Claims costs 10.0 ms of a 12.0 ms tick. Remove or update it."
    ]
    assert advice(culprits(3, "Backup"))[0].startswith("Backup freezes the server")
    assert culprits(3).sentences() == ["Claims costs 3.00 ms of a 4.00 ms tick."]


def test_the_chart_has_the_largest_costs_of_any_sort():
    bars = culprits(3, *"ABCDE").chart("name", "where").bars
    assert [bar.y for bar in bars] == [3, 1, 1, 1, 1, 1, 0.1]


def test_slow_ticks_with_no_gap_between_them_have_no_period():
    (spell,) = groups_of(Stall(at_s=n / 10, ms=99, cause="gc") for n in range(8))
    assert "for 99.0 ms 8 times in a row" in str(spell)
