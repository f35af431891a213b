"""A soak's config, and a short one of the real Minestom host with planted freezes."""

import re
import shutil
import zipfile

import pytest
from playwright.sync_api import sync_playwright

from tests.project import quick
from tests.stand_ins.plugins import SIX_CAUSES, Plugin, write_plugins
from tickbench.base.errors import UserError
from tickbench.system.heartbeat import Disturbance
from tickbench.trials.attempts import Record


def config(server="minestom", params=None, **keys):
    entry = {"name": "e", "kind": "soak", "servers": ["a", "b"], "params": params or {}}
    return {"servers": {name: {"type": server} for name in "ab"}, "experiments": [entry | keys]}


def test_by_default_each_server_lives_once_for_ten_minutes_with_joins(plan_of):
    plan = plan_of(config())
    first, _ = plan.trials.values()
    assert (first.params["window_seconds"], first.params["profile"]) == (600, True)
    assert "rejoining" in first.params["activity"]
    assert plan.study_of(first.experiment).candidates == []
    assert len(plan_of(config(params={"positions": [[0, 70, 0]]}, repeats=2)).trials) == 4


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"minutes": 20}, "Its length belongs under 'params:'"),
        ({"params": {"window_seconds": 30}}, "leave out 'window_seconds'"),
        ({"params": {"turns": True}}, "never paused"),
        ({"params": {"minutes": "long"}}, "minutes"),
        ({"server": "flying-squid"}, "needs a JVM"),
    ],
)
def test_what_a_soak_cannot_do_is_refused(plan_of, keys, message):
    with pytest.raises(UserError, match=message):
        plan_of(config(**keys))


@pytest.mark.parametrize(("cause", "is_spoilt"), [("stop", False), ("step", True)])
def test_a_stop_of_the_machine_is_a_finding_but_a_step_of_the_clock_spoils_it(cause, is_spoilt):
    record = Record.model_construct(
        failure=None,
        keeps_stops=True,
        spans={"window": (0, 600)},
        disturbances=[Disturbance(cause=cause, at=100, seconds=3)],
    )
    assert bool(record.disturbance) == is_spoilt


@pytest.mark.slow
def test_planted_freezes_are_named_in_the_table_the_summary_and_the_timeline(project, tmp_path):
    planted = {"Queries": 61, "Contends": 67, "Awaits": 71}
    plugins = {name: Plugin("Freezer", ticks) for name, ticks in planted.items()}
    server = quick() | {"from": str(write_plugins(tmp_path / "server", plugins))}
    load = {"groups": 1, "mobs": 10, "client": "light", "view_distance": 2, "warmup_ticks": 40}
    entry = {"name": "e", "kind": "soak", "servers": ["s"], "params": load | {"minutes": 0.4}}
    project.configure(entry, servers={"s": server})
    project.run()
    found = {(row["addon"], row["cause"]) for row in project.table("slow_ticks") if row["addon"]}
    assert {(name, SIX_CAUSES[name]) for name in planted} <= found
    assert re.search(
        r"Queries freezes the server for [^,]+, waiting for the network", project.summary
    )
    assert "waiting for a lock that Contends holds" in project.summary

    project.call("tickbench", "export", "--out", "sent.zip")
    project.call("tickbench", "report", "sent.zip", "--out", "again")
    with zipfile.ZipFile(project.folder / "sent.zip") as sent:
        assert not any(b'"holder", [' in sent.read(name) for name in sent.namelist())
    assert "that Contends holds" in (project.folder / "again/SUMMARY.md").read_text(
        encoding="utf-8"
    )

    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed: see .ci/install-chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_context(java_script_enabled=False).new_page()
        page.goto((project.folder / "results/report.html").as_uri())
        stack = page.locator("g.stack", has_text="queries.Main").first
        assert stack.is_hidden()
        page.locator(f'a[href="#{stack.get_attribute("id")}"] circle').dispatch_event("click")
        assert stack.is_visible()
