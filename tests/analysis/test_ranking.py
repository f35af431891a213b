import random

from tests.derived import write_summary
from tests.project import load
from tests.stand_ins.evidence import store_attempt


def summary_of(plan_of, **ticks):
    servers = {name: {"type": "minestom", "jvm": [f"-Dname={name}"]} for name in ticks}
    plan = plan_of({"servers": servers, "experiments": [load("e", list(ticks), repeats=4)]})
    chance = random.Random(1)
    for trial in plan.trials.values():
        tick = ticks[trial.server.name]
        store_attempt(trial, (tick or 1) * chance.gauss(1, 0.01), failure=None if tick else "no")
    return write_summary(plan)


def test_the_findings_open_with_the_order_and_its_ties(plan_of, no_charts):
    summary = summary_of(plan_of, a=10, b=20, c=5, d=10.05, e=None)
    first = next(line for line in summary.splitlines() if line.startswith("- "))
    assert "best first: c (0." in first
    assert first.index("c (") < first.index("a (the baseline)") < first.index("b (")
    assert "These cannot be told apart: d and a." in first
    assert "with no valid ratio or broken: e." in first


def test_two_servers_need_no_order(plan_of, no_charts):
    assert "best first" not in summary_of(plan_of, a=10, b=20)
