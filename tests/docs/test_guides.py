"""The guides' configs can be planned as they are printed."""

import re
from pathlib import Path

import pytest

from tickbench.analysis.next_trials import with_next_trials

GUIDES = sorted((Path(__file__).resolve().parents[2] / "docs" / "guides").glob("*.md"))
each_guide = pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.stem)


def configs_in(guide):
    text = guide.read_text(encoding="utf-8")
    return re.findall(r"^```yaml\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def test_there_are_guides():
    assert GUIDES


@each_guide
def test_the_first_config_is_small_and_needs_no_eula(guide, plan_of):
    plan = with_next_trials(plan_of(configs_in(guide)[0]))
    assert 1 <= len(plan.trials) <= 8
    assert not plan.left_out
    assert not any(server.type.needs_eula for server in plan.servers.values())


@each_guide
def test_the_configs_for_real_servers_are_whole_and_leave_the_eula_to_the_reader(guide, plan_of):
    for config in configs_in(guide)[1:]:
        assert with_next_trials(plan_of(config)).trials
        assert "accept_eula: false" in config
