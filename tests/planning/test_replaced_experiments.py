"""`doctor`, `calibrate`, `bisect` and `history` replace a config's experiments with their own."""

from tests.project import load
from tickbench.commands.own_load import load_for
from tickbench.planning.planner import make_plan


def test_amendments_shape_their_load_and_go_with_the_list_that_they_name(plan_of):
    config = {"servers": {"s": {"type": "minestom"}}, "experiments": [load("e", ["s"])]}
    plan = plan_of(config | {"amend": {"e": {"params": {"mobs": 33}}}})
    assert load_for("s", plan.experiments, plan.sources.read())["params"]["mobs"] == "33"
    own = plan.sources.model_copy(update={"overrides": {"experiments": [load("own", ["s"])]}})
    assert [each.name for each in make_plan(own).experiments] == ["own"]
