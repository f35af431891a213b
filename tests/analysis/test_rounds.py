"""`repeats: auto`, `metric` and rounds that were split, on made-up evidence."""

import itertools
import random
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from tests.derived import comparisons_of, finding_of, outcomes_of, table, write_summary
from tests.project import load
from tests.stand_ins.evidence import store_attempt
from tickbench.analysis.next_trials import pending_trials, with_next_trials
from tickbench.base.errors import UserError
from tickbench.cli import make_app
from tickbench.planning.runs import Run
from tickbench.report.news import news_of
from tickbench.system.host import this_host
from tickbench.workflow.partners import with_partners

SECONDS_A_TRIAL = 26  # and four before it


@pytest.fixture
def plan_with(plan_of):
    def plan(names, **keys):
        servers = {name: {"type": "flying-squid"} for name in names}
        entry = load("e", list(names), repeats="auto", warmup="fixed") | keys
        return plan_of({"servers": servers, "experiments": [entry]})

    return plan


@pytest.fixture
def settle(plan_with):
    """Each server's true tick is given, and the machine's speed changes between rounds."""
    clock = itertools.count(1000, SECONDS_A_TRIAL + 4)

    def run(ticks, scatter=0.01, **keys):
        plan, tried, news = plan_with(ticks, **keys), set(), []
        asked = with_next_trials(plan)
        while due := [t for key, t in pending_trials(asked).items() if key not in tried]:
            for trial in due:
                machine = random.Random(trial.repeat).uniform(0.7, 1.4)
                own = random.Random(f"{trial.server.name}{trial.repeat}").lognormvariate(0, scatter)
                tick, start = ticks[trial.server.name], next(clock)
                record = {"started": start, "ended": start + SECONDS_A_TRIAL, "host": this_host()}
                record |= {} if tick else {"failure": "no start"}
                store_attempt(trial, (tick or 1) * machine * own, **record)
                tried.add(trial.id)
            run, asked = Run(id="first", plan=asked), with_next_trials(plan, tried)
            news += news_of(run, asked, trial)
        return asked, news

    return run


def test_each_comparison_gets_rounds_until_it_is_settled(settle):
    plan, news = settle({"base": 20, "far": 10, "equal": 20}, scatter=0.02, minutes=60)
    far, equal = comparisons_of(plan)
    assert (far.verdict, equal.verdict) == ("better", "same")
    assert len(far.cell.outcomes) < len(equal.cell.outcomes) == len(equal.baseline.outcomes) < 20
    assert (far.left_out, equal.left_out) == (0, 0)
    assert far.ratio.interval[0] < 0.5 < far.ratio.interval[1]
    first, second = news
    assert "far is better than base" in first
    assert "equal is the same as base" in second


def test_when_time_runs_out_it_says_what_is_known_and_more_time_carries_on(settle):
    plan, _ = settle({"base": 20, "new": 20}, scatter=0.06, minutes=6.5)
    (found,) = comparisons_of(plan)
    assert (found.verdict, len(found.pairs)) == ("inconclusive", 6)
    finding = finding_of(plan, found)
    assert "% faster and " in finding
    assert f"about {round(found.minutes_needed)} more minutes would settle it" in finding
    before = [each.attempt.folder for each in outcomes_of(plan)]

    plan, _ = settle({"base": 20, "new": 20}, scatter=0.06, minutes=120)
    assert comparisons_of(plan)[0].verdict == "same"
    assert [each.attempt.folder for each in outcomes_of(plan)][:12] == before


def test_a_difference_gets_rounds_until_its_size_is_known(settle):
    plan, _ = settle({"base": 20, "new": 24}, scatter=0.06, minutes=120)
    (found,) = comparisons_of(plan)
    own, base = found.sample.own, found.sample.baseline
    earlier = replace(found.sample, own=own[:-1], baseline=base[:-1]).ratio()
    assert found.verdict == "worse"
    assert found.ratio.interval[1] - found.ratio.value <= (found.ratio.value - 1) / 2
    assert earlier.interval[0] > 1  # its sign was known, and it went on
    assert earlier.interval[1] - earlier.value > (earlier.value - 1) / 2


def test_a_server_that_cannot_run_is_given_up(settle):
    plan, _ = settle({"base": 20, "dead": None})
    assert len(plan.trials) == 6


def test_a_lone_server_gets_three_rounds(settle):
    assert len(settle({"base": 20})[0].trials) == 3


def test_more_servers_against_one_baseline_widen_each_interval(plan_with):
    ticks = {"base": [20, 21, 22], "new": [18, 20, 19], "other": [20, 20, 20]}
    for trial in plan_with(ticks, repeats=3).trials.values():
        store_attempt(trial, ticks[trial.server.name][trial.repeat - 1])
    alone, among = (comparisons_of(plan_with([*ticks][:n], repeats=3))[0].ratio for n in (2, 3))
    assert alone.value == among.value
    assert among.interval[0] < alone.interval[0] < alone.interval[1] < among.interval[1]


def test_the_metric_decides_and_the_others_are_secondary(plan_with, no_charts):
    plan = plan_with(["base", "new"], repeats=3, metric="CPU_ms_per_tick")
    for trial in plan.trials.values():
        is_new, wobble = trial.server.name == "new", trial.repeat / 100
        cores = (1.5 + wobble if is_new else 1, 0, 0, 1.5)
        store_attempt(trial, 10 + wobble if is_new else 20, cores=cores)
    summary = write_summary(plan)
    (row,) = table("verdicts")
    assert (row["metric"], row["verdict"]) == ("cpu_ms_per_tick", "worse")
    assert "secondary figure" in summary
    assert "| mean tick time | 0.501 |" in summary


def test_a_metric_that_was_zero_says_so(settle):
    plan, _ = settle({"base": 20, "new": 10}, metric="gc_pause_ms")
    (found,) = comparisons_of(plan)
    assert (found.verdict, len(plan.trials)) == ("inconclusive", 6)
    assert "was zero, so there is no ratio; try a longer window" in finding_of(plan, found)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"metric": "mspt_p96"}, "cannot decide.*mspt_p9"),
        ({"repeats": 3, "minutes": 5}, "no effect unless 'repeats' is 'auto'"),
        ({"repeats": "many"}, "should be 1 or more, or 'auto'"),
        ({"minutes": 0}, "minutes"),
    ],
)
def test_what_cannot_work_is_refused(plan_with, keys, words):
    with pytest.raises(UserError, match=words):
        plan_with("ab", **keys)


def test_minutes_alone_or_any_letter_case_mean_auto(plan_with):
    for keys in ({"repeats": None, "minutes": 15}, {"repeats": " Auto"}):
        (experiment,) = plan_with("ab", **keys).experiments
        assert (experiment.minutes, experiment.configs["default"]["turns"]) == (15, True)


def store_side(plan, server, tick, **record):
    for trial in (each for each in plan.trials.values() if each.server.name == server):
        store_attempt(trial, tick + trial.repeat / 50, host=this_host(), **record)


@pytest.mark.parametrize(
    ("earlier", "code"),
    [
        ({"core_speed": 11}, 4),
        ({"core_speed": None}, 4),
        ({"core_speed": 20, "cores": (1, 0, 0, 1.9)}, 4),
        ({"core_speed": 20, "steal": 0.3}, 4),
        ({"core_speed": 20.1}, 0),
    ],
)
def test_sides_from_different_runs_need_the_same_machine(plan_with, earlier, code):
    plan = plan_with(["base", "new"], repeats=3)
    store_side(plan, "base", 37, run="earlier", **earlier)
    store_side(plan, "new", 20, run="later", core_speed=20)
    result = CliRunner().invoke(make_app(["check"]), ["check", "--configfile", "my.yaml"])
    assert result.exit_code == code
    assert ("measured in different runs" in result.output) == bool(code)
    assert ("ratio 0.54" in result.output) != bool(code)


def test_a_new_server_has_the_baseline_measured_again_and_the_old_one_keeps_its_own(plan_with):
    plan = plan_with(["base", "old", "new"], repeats=3)
    store_side(plan, "base", 40, run="slow")
    store_side(plan, "old", 20, run="slow")
    run = Run(id="fast", plan=plan)
    due = [with_partners(run, trial) for trial in pending_trials(plan).values()]
    assert [[t.server.name for t in each] for each in due] == [
        ["base", "new"],
        ["new", "base"],
        ["new", "base"],
    ]
    store_side(plan, "base", 20, run="fast", is_companion=True)
    store_side(plan, "new", 20, run="fast")
    assert [(c.verdict, round(c.ratio.value, 1)) for c in comparisons_of(plan)] == [
        ("better", 0.5),
        ("same", 1.0),
    ]
    store_side(plan, "base", 30, run="retried")
    assert {each.verdict for each in comparisons_of(plan)} == {"inconclusive"}


def test_a_trial_in_a_slow_spell_is_marked(plan_with):
    plan = plan_with(["base"], repeats=3)
    for trial in plan.trials.values():
        store_attempt(trial, core_speed=[20, 9, 21][trial.repeat - 1])
    assert [each.assessment.warnings for each in outcomes_of(plan)] == [
        [],
        ["the machine was slow: a core ran at 44% of its speed in other repeats"],
        [],
    ]
