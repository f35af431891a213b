"""A tick's cost covers the same work on every server, or there is no verdict."""

import re

import pytest

from tests.derived import comparisons_of, outcomes_of
from tests.in_process import run_jobs
from tests.project import QUICK_JVM, load, quick
from tests.stand_ins.evidence import END, store_attempt

STARTS = [80 + index / 20 for index in range(int((END + 5 - 80) * 20))]


def add_tasks(folder, after_ms, ms, event="tasks"):
    with (folder / "trace.csv").open("a") as trace:
        trace.writelines(f"\n{event},{start + after_ms / 1000},{ms},main" for start in STARTS)


def add_main_thread(folder, ms_per_tick):
    heading, *rows = (folder / "samples.csv").read_text().splitlines()
    rows = [f"{row},{second * ms_per_tick / 50}" for second, row in enumerate(rows)]
    (folder / "samples.csv").write_text("\n".join([f"{heading},main_thread_cpu_s", *rows]))


@pytest.fixture
def compare(plan_of):
    """Each side is its settings, its traced tick, and what to add to its evidence."""

    def comparison(baseline, other, **keys):
        sides = {"a": baseline, "b": other}
        experiment = load("e", [*sides], repeats=3) | keys
        servers = {name: side[0] for name, side in sides.items()}
        plan = plan_of({"servers": servers, "experiments": [experiment]})
        for trial in plan.trials.values():
            _, tick_ms, add = sides[trial.server.name]
            add(store_attempt(trial, tick_ms * (1 + trial.repeat / 1000)))
        assert {each.status for each in outcomes_of(plan)} == {"ok"}
        (found,) = comparisons_of(plan)
        return found

    return comparison


def test_work_that_paper_does_between_ticks_counts_as_fabrics_does_within_them(compare):
    fabric = {"type": "fabric"}, 10, lambda folder: add_tasks(folder, 11, 0.01)
    paper = {"type": "paper"}, 7, lambda folder: add_tasks(folder, 20, 3, "task")
    found = compare(fabric, paper)
    assert (found.verdict, found.ratio.value) == ("same", pytest.approx(1, abs=0.002))


@pytest.mark.parametrize(
    "other", [{"type": "paper", "tick_source": "bean"}, {"type": "paper"}, {"type": "folia"}]
)
def test_figures_of_different_work_get_no_verdict(compare, other):
    def add(folder):
        if other["type"] == "folia":
            add_tasks(folder, 11, 0.01)

    fabric = {"type": "fabric"}, 10, lambda folder: add_tasks(folder, 11, 0.01)
    found = compare(fabric, (other, 5, add), metric="mspt_mean")
    assert found.verdict == "inconclusive"
    assert "that of a covers ticks with the work between them" in found.objection


@pytest.mark.parametrize(
    ("tick_ms", "thread_ms", "verdict"),
    [(7, 12, "inconclusive"), (10, 15, "inconclusive"), (7, 9.2, "better"), (10, 12.4, "same")],
)
def test_work_that_the_bean_does_not_see_cannot_pass_for_a_gain(
    compare, tick_ms, thread_ms, verdict
):
    old = {"type": "paper", "minecraft": "1.21.4"}
    found = compare(
        (old, 10, lambda folder: add_main_thread(folder, 12)),
        (old, tick_ms, lambda folder: add_main_thread(folder, thread_ms)),
    )
    assert found.verdict == verdict
    assert verdict != "inconclusive" or re.search(r"works 3\.0\d ms a tick more", found.objection)


@pytest.mark.slow
def test_work_planted_between_the_real_hosts_ticks_is_in_its_cost(project):
    servers = {"s": quick("minestom", "-Dtickbench.between-ticks=30")}
    project.configure(load("e", ["s"], mobs=0, client="light", window_seconds=2), servers=servers)
    run_jobs(project)
    (row,) = project.table()
    # The work is CPU time, so no machine can do it sooner.
    assert float(row["mspt_p50"]) >= 30


def test_servers_that_both_keep_up_are_not_called_the_same(compare):
    silent = {"type": "command", "command": ["x"], "console": True}
    found = compare((silent, 1, print), (silent, 30, print))
    assert (found.metric.column, found.verdict) == ("client_tps", "inconclusive")
    assert "cannot tell apart servers that keep up" in found.objection
    assert compare((silent, 80, print), (silent, 80, print), name="slow").verdict == "same"


@pytest.mark.slow
def test_a_plain_command_that_keeps_up_is_judged_by_its_own_report(project, java, minestom_jar):
    def plain(*flags):
        command = [str(java), *QUICK_JVM, *flags, "-jar", str(minestom_jar), "--nogui"]
        return {"type": "command", "command": command, "console": True}

    servers = {"light": plain(), "heavy": plain("-Dtickbench.slowdown=1")}
    entry = load("e", [*servers], mobs=0, client="light", window_seconds=2)
    project.configure(entry, servers=servers)
    run_jobs(project)
    assert all(float(row["own_mspt"]) > 0 for row in project.table())
    if any(float(row["client_tps"]) >= 19 for row in project.table()):  # unless the machine lags
        assert project.table("verdicts")[0]["metric"] == "worst_group_mspt"
