import functools
import json

import pytest
from typer.testing import CliRunner

from tests.derived import (
    comparisons_of,
    finding_of,
)
from tests.project import load
from tests.stand_ins.evidence import store_attempt
from tickbench.cli import main, make_app
from tickbench.statistics.ratio import paired_ratio, repeats_to_settle

SERVERS = {"base": {"type": "flying-squid"}, "new": {"type": "flying-squid"}}


@pytest.fixture
def measured(plan_of):
    def plan_with(ticks, **keys):
        entry = load("e", list(SERVERS), repeats=3) | keys
        plan = plan_of({"servers": SERVERS, "experiments": [entry]})
        for trial in plan.trials.values():
            if values := ticks.get(trial.server.name):
                store_attempt(trial, values[trial.repeat - 1])
        return plan

    return plan_with


def check(*options):
    return CliRunner().invoke(make_app(), ["check", "--configfile", "my.yaml", *options])


@pytest.mark.parametrize(
    ("new", "code", "word"),
    [
        ([10, 10.1, 10.2], 0, "better"),
        ([20, 20.1, 20.2], 0, "same"),
        ([30, 30.1, 30.2], 3, "worse"),
        ([15, 20, 21], 4, "inconclusive"),
        (None, 4, "missing"),
    ],
)
def test_the_exit_code_follows_the_verdict(measured, new, code, word):
    measured({"base": [20, 20.1, 20.2], "new": new})
    result = check()
    assert (result.exit_code, result.output.split()[0]) == (code, word)


def test_a_config_with_nothing_to_compare_does_not_pass(measured):
    measured({"base": [20, 20, 20]}, servers=["base"])
    assert check().exit_code == 4


def test_the_noise_floor_is_shown_and_gates_nothing(measured):
    ticks = {"base": [20, 20.1, 20.2], "new": [10, 10.1, 10.2], "base-again": [23, 23.1, 23.2]}
    plan = measured(ticks, noise_floor=True)
    assert len({trial.digest for trial in plan.trials.values()}) == 1
    _, twin = comparisons_of(plan)
    finding = finding_of(plan, twin)
    assert "**noise floor**: base-again is base under a second name" in finding
    assert "It came out worse than itself" in finding
    assert "or +15%" in finding
    assert check().exit_code == 0


def test_the_repeats_advised_do_settle_it(measured):
    base, new = [20, 21, 22], [17, 20, 21]
    ratio_at = functools.partial(paired_ratio, new, base)
    needed = repeats_to_settle(ratio_at, 3, same_within=0.05)
    assert ratio_at(needed - 1).interval[1] >= 1 > ratio_at(needed).interval[1]
    assert paired_ratio(new * needed, base * needed).interval[1] < 1
    plan = measured({"base": base, "new": new})
    (comparison,) = comparisons_of(plan)
    assert f"about {needed} repeats would settle it" in finding_of(plan, comparison)


@pytest.mark.parametrize(
    ("new", "threshold", "code"),
    [
        ([21.4, 21.5, 21.6], "3", 3),
        ([21.4, 21.5, 21.6], "10%", 0),
        ([20.7, 20.8, 20.9], "3", 3),
        ([20.7, 20.8, 20.9], " 3,6 % ", 0),
        ([18, 19, 20], "15", 0),
        ([18, 19, 20], "3", 4),
        (None, "3", 4),
        ([20, 20.1, 20.2], "nan", 2),
    ],
)
def test_a_threshold_fails_only_what_is_worse_by_more(measured, new, threshold, code):
    measured({"base": [20, 20.1, 20.2], "new": new})
    assert check("--threshold", threshold).exit_code == code


def test_a_comment_and_json_say_the_same_and_keep_the_exit_code(measured):
    measured({"base": [20, 20.1, 20.2], "new": [30, 30.1, 30.2]})
    comment, data = check("--markdown"), check("--json")
    assert (comment.exit_code, data.exit_code) == (3, 3)
    assert comment.output.startswith("### tickbench: failed\n")
    assert (
        "| e | new | base | mean tick time | +49.8% | +49.1% to +50.4% | worse |" in comment.output
    )
    (verdict,) = json.loads(data.output)["verdicts"]
    assert (verdict["verdict"], verdict["state"], round(verdict["ratio"], 3)) == (
        "worse",
        "failed",
        1.498,
    )


def test_a_comment_calls_nobody_and_holds_no_path(measured):
    commands = ["kill @e", "say /home/ann/x"]
    measured({"base": [20] * 3, "new": [20] * 3}, matrix={"setup_commands": [commands]})
    assert "kill @\N{WORD JOINER}e; hidden-1 |" in check("--markdown").output


LEAVING = """
import dataclasses, sys
from tickbench.kinds.load import KIND
leave = lambda *_: sys.exit({code})
MINE = dataclasses.replace(KIND, {field}=leave)
"""


@pytest.mark.parametrize("code", ["", "0"])
@pytest.mark.parametrize("field", ["assess", "objection"])
def test_a_kind_that_exits_never_passes(measured, tmp_path, monkeypatch, field, code):
    (tmp_path / "leaving.py").write_text(LEAVING.format(field=field, code=code))
    measured({"base": [20, 20.1, 20.2], "new": [30, 30.1, 30.2]}, kind="leaving:MINE")
    monkeypatch.setattr("sys.argv", ["tickbench", "check", "--configfile", "my.yaml"])
    with pytest.raises(SystemExit, match=r"it called sys\.exit"):
        main()
