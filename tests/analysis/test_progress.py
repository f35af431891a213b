import pytest

from tests.project import load
from tests.stand_ins.evidence import store_attempt
from tickbench.analysis.next_trials import with_next_trials
from tickbench.analysis.progress import Progress
from tickbench.planning.runs import Run
from tickbench.system.host import this_host
from tickbench.trials import attempts
from tickbench.workflow import rounds
from tickbench.workflow.ledger import progress_of

SERVERS = {"a": {"type": "flying-squid"}, "b": {"type": "flying-squid", "heap": "1G"}}


def finish(trial, start):
    return attempts.Attempt(store_attempt(trial, host=this_host(), started=start, ended=start + 56))


@pytest.mark.parametrize(("gap", "left"), [(60, "about 4 min left"), (0, "about 2 min left")])
def test_the_time_left_counts_trials_in_turns_once(plan_of, gap, left):
    plan = plan_of({"servers": SERVERS, "experiments": [load("e", ["a", "b"], repeats=3)]})
    for index, trial in enumerate([*plan.trials.values()][:2]):
        finish(trial, 100 + gap * index)
    assert str(Progress.of(plan)) == f"2 of 6 trials finished, {left}"


def test_rounds_until_settled_have_a_bound(plan_of):
    entry = load("e", ["a"], repeats="auto") | {"minutes": 9}
    plan = plan_of({"servers": SERVERS, "experiments": [entry]})
    finish(*with_next_trials(plan).trials.values(), 100)
    assert Progress.of(with_next_trials(plan)).time_left == "up to 8 min left"


def test_a_job_reads_only_the_attempts_of_its_own_config(plan_of, monkeypatch, capsys):
    entry = load("e", ["a", "b"], {"mobs": [*range(10, 20)]})
    run = Run(plan=plan_of({"servers": SERVERS, "experiments": [entry]}))
    *earlier, last = run.plan.trials.values()
    for trial in earlier:
        finish(trial, 100)
    with progress_of(run):
        last.folder.mkdir(parents=True)
    read, attempts_at = set(), attempts.attempts_at
    monkeypatch.setattr(attempts, "attempts_at", lambda t: read.add(t.config) or attempts_at(t))
    monkeypatch.setattr(rounds, "make_attempt", lambda run, trial, why: finish(trial, 200))
    rounds.run_trial(run, last)
    assert "[20 of 20] e, mobs 19, round 1: b 10.0 ms; b so far +0.0%" in capsys.readouterr().err
    assert read == {last.config}
