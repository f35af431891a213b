"""The `amend` key."""

import pytest

from tickbench.base.errors import UserError

CONFIG = """\
experiments:
  - name: walk
    kind: exploration
    servers: [minestom]
    params: {players: 3, steps: 128}
    matrix: {seed: [1, 2]}
    published: {credit: someone, runs: [{server: minestom, figures: {chunks: [5]}}]}
  - {name: other, kind: exploration, servers: [minestom], params: {steps: 64}}
servers: {minestom: {type: minestom}}
amend:
"""


def test_mappings_merge_and_lists_replace_in_the_named_experiment_alone(plan_of):
    walk, other = plan_of(CONFIG + "  walk: {params: {steps: 4}, matrix: {seed: [7]}}").experiments
    ((params,), (other_params,)) = walk.configs.values(), other.configs.values()
    assert (params["players"], params["steps"], params["seed"]) == (3, 4, 7)
    assert other_params["steps"] == 64
    assert walk.published is None


def test_published_figures_stay_while_the_workload_is_the_same(plan_of):
    walk, _ = plan_of(CONFIG + "  walk: {repeats: 1}").experiments
    assert (walk.repeats, walk.published.credit) == (1, "someone")


@pytest.mark.parametrize(
    ("amendment", "message"),
    [
        ("wakl: {repeats: 1}", r"my.yaml:11: amend.wakl: there is no such .* Did you mean 'walk'"),
        ("walk: {params: {steps: many}}", r"my.yaml:11: experiments\[0\].params.steps: should be"),
        ("walk: {repaets: 1}", r"my.yaml:11: .*unknown key. Did you mean 'repeats'"),
        ("walk: 3", r"my.yaml:11: amend.walk: should be"),
    ],
)
def test_a_mistake_names_the_line_of_the_amendment(plan_of, amendment, message):
    with pytest.raises(UserError, match=message):
        plan_of(f"{CONFIG}  {amendment}")
