"""`bisect` and `history`: on made-up evidence, and once on real builds."""

import json

import pytest

from tests.derived import table
from tests.kinds.bisect.repository import commit, git, host_with_history
from tests.kinds.made_up import config, summary_after
from tests.project import load, quick
from tickbench.base.errors import UserError


@pytest.fixture(scope="module")
def fork(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my fork")
    return folder, [commit(folder, f"Change <b>{number}</b>") for number in range(8)]


@pytest.fixture
def planned(plan_of, fork):
    def plan(kind, minutes=None, **params):
        server = {"type": "flying-squid", "source": {"git": str(fork[0]), "revision": "HEAD"}}
        return plan_of(config(kind, server, minutes, **params))

    return plan


def ticks(commits, *levels):
    return lambda server: levels[commits.index(server.variant.commit)]


def roles(name):
    return [(row["role"], row["commit"]) for row in table(name) if row["role"] != "point"]


def test_bisect_confirms_its_answer_and_carries_on_with_more_time(planned, fork, no_charts):
    commits = fork[1]
    slower = ticks(commits, 10, 10, 10, 10, 10, 12, 12, 12)
    first = summary_after(planned("bisect", 7, good="HEAD~7", bad="main"), slower)
    assert "No commit is confirmed yet" in first
    assert "raise 'minutes'" in first
    before = {row["trial"] for row in table("trials")}

    summary = summary_after(planned("bisect", good=commits[0][:9], bad="HEAD"), slower)
    assert f"**worse** at **{commits[5]:.7} (Change \\<b\\>5" in summary
    (step,) = (row for row in table("bisect") if row["role"] == "step")
    assert (step["commit"], step["against"]) == (commits[5], commits[4])
    assert float(step["ci_low"]) < 1.2 < float(step["ci_high"])
    assert before < {row["trial"] for row in table("trials")}


def test_equal_ends_blame_nobody(planned, fork, no_charts):
    summary = summary_after(planned("bisect", good="HEAD~7", bad="HEAD"), lambda server: 10)
    assert "no commit is at fault" in summary
    assert roles("bisect") == [("ends", fork[1][-1])]


def test_a_parent_that_cannot_run_stays_a_suspect(planned, fork, no_charts):
    levels = ticks(fork[1], 10, 10, 10, "it crashed", 12, 12, 12, 12)
    summary = summary_after(planned("bisect", good="HEAD~7", bad="HEAD"), levels)
    assert f"The cause may also be {fork[1][3]:.7}" in summary
    assert roles("bisect")[-2:] == [("step", fork[1][4]), ("skipped", fork[1][3])]


@pytest.mark.parametrize("points", [20, 3])
def test_history_marks_each_step_at_its_commit(planned, fork, no_charts, points):
    levels = ticks(fork[1], 10, 10, 10, 13, 13, 13, 9, 9)
    summary = summary_after(planned("history", first="HEAD~7", points=points), levels)
    assert roles("history") == [("step", fork[1][3]), ("step", fork[1][6])]
    assert summary.index("**worse** at") < summary.index("**better** at")
    assert "(charts/e.commits.png)" in summary


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("HEAD", "HEAD~2", "should be an ancestor"),
        ("HEAD", "main", "should be an ancestor"),
        ("v9", "HEAD", "found no revision 'v9'"),
        ("--all", "HEAD", "does not start with '-'"),
    ],
)
def test_a_range_that_is_none_is_refused(planned, good, bad, message):
    with pytest.raises(UserError, match=message):
        planned("bisect", good=good, bad=bad)


def test_a_merge_counts_as_one_commit(plan_of, tmp_path):
    first = commit(folder := tmp_path / "fork", "first")
    git(folder, "switch", "-qc", "side")
    commit(folder, "on the side")
    git(folder, "switch", "-q", "main")
    git(folder, "merge", "-q", "--no-ff", "-m", "the merge", "side")
    server = {"type": "flying-squid", "source": {"git": str(folder), "revision": "HEAD"}}
    plan = plan_of(config("history", server, first=first))
    subjects = [str(each.variant)[15:] for each in plan.servers.values() if each.variant]
    assert subjects == ["(first)", "(the merge)"]


@pytest.mark.slow
def test_the_commands_build_each_commit_and_skip_one_that_does_not_build(project, tmp_path):
    commits = host_with_history(tmp_path / "fork", 3, slow_from=3, unbuildable=1)
    project.configure(load("e", ["plain"]), servers={"plain": quick()})
    assert "No server of this config is built from git" in project.call(
        "tickbench", "bisect", "HEAD~2", code=1
    )
    fork = quick() | {"source": {"git": str(tmp_path / "fork"), "revision": "HEAD"}}
    entry = load("e", ["fork"], client="light", warmup="fixed") | {"long_run_seconds": 0}
    # So that the noise of such short windows is not taken for a step, and measured for an hour.
    project.configure(entry, servers={"fork": fork}, checks={"same_within": 0.9})
    said = project.call("tickbench", "history", "HEAD~2..main")
    assert f"Skipped: {commits[1]:.7} (Change 1) does not build" in said
    points = [row for row in project.table("history") if row["role"] == "point"]
    assert [(row["commit"], row["rounds"]) for row in points] == [(commits[2], "2")]
    (unbuilt,) = (row for row in project.table() if commits[1][:7] + " (" in row["reason"])
    assert "COMPILATION" in (project.folder / unbuilt["evidence"] / "console.log").read_text()

    attempts = project.attempts()
    assert "does not build" in project.call("tickbench", "history", commits[0])
    assert project.attempts() == attempts
    assert "both ends must run" in project.call("tickbench", "bisect", "HEAD~2", "HEAD~1")
    states = json.loads(project.call("tickbench", "status", "--json"))
    assert [each["status"] for each in states] == ["invalid"] * 2
