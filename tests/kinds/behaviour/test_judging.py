"""What made-up evidence makes of a `behaviour` trial, and of a check."""

import json
import re

import pytest

from tests.derived import (
    comparisons_of,
    finding_of,
    outcomes_of,
)
from tests.stand_ins.evidence import HOST
from tickbench.base.errors import UserError
from tickbench.trials.attempts import Record, begin_attempt

ANSWERS = {"y": ["Test passed. Count: 1"], "n": ["Test failed"], "?": [], "!": ["Unknown ID: x"]}
OWN = {"name": "mine", "trigger": ["say hi"], "condition": "if entity @s"}


def store(trial, answers):
    """One letter for the test before the trigger, then one a second, at 10 ticks a second."""
    fields = {"run": "first", "host": HOST, "started": 0, "ended": 200, "failure": None}
    spans = {"play": (0, 100)}
    record = Record(
        trial=trial.id, kind="behaviour", params={}, server={}, versions={}, spans=spans, **fields
    )
    folder = begin_attempt(trial, record).folder
    steps = ["before", "trigger", *["after"] * (len(answers) - 2)]
    batches = (
        {"purpose": f"job-taking: {step}", "time": time, "replies": ANSWERS[answer]}
        | {"sender": "console", "commands": []}
        for time, (step, answer) in enumerate(zip(steps, answers, strict=True))
    )
    packets = ({"event": "time_packet", "time": t, "bot": "watcher0"} for t in range(0, 100, 2))
    (folder / "commands.jsonl").write_text("\n".join(map(json.dumps, batches)))
    (folder / "bots.log").write_text("\n".join(map(json.dumps, packets)))
    (folder / "console.log").touch()


@pytest.fixture
def plan_with(plan_of):
    def plan(repeats=1, **params):
        servers = {name: {"type": "minestom"} for name in ("base", "other")}
        check = {"name": "e", "kind": "behaviour", "servers": list(servers), "repeats": repeats}
        params = {"scenarios": ["Job-Taking"]} | params
        return plan_of({"servers": servers, "experiments": [check | {"params": params}]})

    return plan


@pytest.mark.parametrize(
    ("answers", "status", "ticks", "note"),
    [
        ("nnnny", "ok", 30, ""),
        ("ny", "ok", 0, ""),
        ("yyny", "ok", 20, ""),
        ("nnnn", "ok", None, "did not come true"),
        ("yyyy", "ok", None, "held all along"),
        ("nn?y", "invalid", None, "did not say whether"),
        ("n!", "invalid", None, "a command was refused"),
    ],
)
def test_a_condition_is_timed_in_ticks_from_false_to_true(plan_with, answers, status, ticks, note):
    plan = plan_with()
    store(next(iter(plan.trials.values())), answers)
    (outcome,) = outcomes_of(plan)
    assert (outcome.status, outcome.assessment.figures.get("job_taking_ticks")) == (status, ticks)
    assert note in outcome.reason + "".join(outcome.assessment.warnings)


@pytest.mark.parametrize(
    ("base", "other", "verdict", "reason"),
    [
        (["nny", "nnny"], ["nnnnny", "n" * 40 + "y"], "same", "job taking in 215 ticks"),
        (["nny", "nnny"], ["nny", "nnn"], "broken", "600 ticks in 1 of 2 trials"),
        (["nny", "nnny"], ["n" * 24 + "y"] * 2, "broken", "at least 230 ticks"),
        (["nnn", "nnn"], ["nny", "nny"], "broken", "which the baseline never did"),
        (["nnn", "nnn"], ["nnn", "nnn"], "inconclusive", "the baseline itself did not"),
        (["nny", "nnn"], ["nny", "nny"], "inconclusive", "the baseline itself did not"),
        (["nny", "nny"], ["n!", "n!"], "inconclusive", "leaves out 2 trials"),
    ],
)
def test_a_check_needs_a_baseline_that_meets_its_scenarios(plan_with, base, other, verdict, reason):
    plan = plan_with(repeats=2)
    for trial in plan.trials.values():
        store(trial, (base if trial.server.name == "base" else other)[trial.repeat - 1])
    (comparison,) = comparisons_of(plan)
    assert comparison.verdict == verdict
    assert reason in finding_of(plan, comparison)


@pytest.mark.parametrize(
    ("scenarios", "message"),
    [
        (["job-takin"], "Did you mean 'job-taking'?"),
        ([], "at least 1 item"),
        ([OWN, OWN], "two scenarios are named 'mine'"),
        ([OWN | {"condition": "@e[type=cow]"}], "should be a test such as 'if entity"),
        ([OWN | {"condition": "if entity @s run stop"}], "with no run"),
        ([OWN | {"trigger": ["say a\nstop"]}], "one command on one line"),
    ],
)
def test_a_bad_scenario_is_explained(plan_with, scenarios, message):
    with pytest.raises(UserError, match=re.escape(message)):
        plan_with(scenarios=scenarios)
