"""report.html as text, and in real Chromium."""

import contextlib
import csv
import re
import shutil
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt

from tests.derived import (
    write_summary,
)
from tests.project import load
from tests.stand_ins.evidence import HOST, store_attempt
from tickbench.analysis.sections import summary
from tickbench.base import paths
from tickbench.kinds.section import Chart, Drawing, Section
from tickbench.planning.planner import make_plan
from tickbench.planning.sources import Sources
from tickbench.profiling.flame import flame_graph
from tickbench.profiling.recording import Recording, Stack
from tickbench.report import cards, markdown
from tickbench.report.pictures import address_of

HOSTILE = (
    '=1+1 </pre></details><script>document.title="run"</script><img src=x onerror=alert(1)> '
    "![a](b.png) [c](javascript:d) {{ 7*7 }} **ok** | &lt; `e` "
)
UNBROKEN = "W" * 500
FLAME = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1200 90" width="1200" height="90">
<rect width="1200" height="90" fill="orange"><title>a frame</title></rect>
<script>document.documentElement.setAttribute("id", "run")</script></svg>"""
RECORDING = Recording(
    names=["a.Main.run", "a.Brain.tick", "a.Poi.search", "a.Poi.near", "a.Mob.push"],
    stacks=[Stack("t", (0, 1), 15), Stack("t", (0, 1, 2, 3), 10), Stack("t", (0, 4), 75)],
)
LONG_FRAME = f"at a.{UNBROKEN}(A.java:1)"


def hostile_plan(repeats):
    servers = {"base": {"type": "flying-squid"}, "n" * 32: {"type": "flying-squid"}}
    entry = load("e", list(servers), {"setup_commands": [[f"say {HOSTILE}"]]}, repeats)
    Path("my.yaml").write_text(yaml.safe_dump({"servers": servers, "experiments": [entry]}))
    return make_plan(Sources(files=[Path("my.yaml")]))


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    def flame_graphs(_):
        shown, folded = Drawing("flame", HOSTILE, FLAME), Drawing("f", "one more", FLAME, True)
        real = Drawing("real", "a real one", flame_graph(RECORDING, [], "a title", ""))
        return [Section("Flames", blocks=[shown, folded, real, HOSTILE])]

    folder = tmp_path_factory.mktemp("report")
    with contextlib.chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.setattr(summary, "kernel_sections", flame_graphs)
        plan = hostile_plan(repeats=4)
        log = [
            "the first line",
            *["Test failed"] * 5000,
            LONG_FRAME,
            f"\x1b[31m{HOSTILE}\x1b[0m\u202e",
        ]
        host = HOST.model_copy(update={"processor": HOSTILE})
        for trial in plan.trials.values():
            is_base = trial.server.name == "base"
            failure = HOSTILE + UNBROKEN if is_base and trial.repeat == 4 else None
            tick_ms = (20 if is_base else 10) + trial.repeat / 10
            store_attempt(trial, tick_ms, console=log, failure=failure, host=host)
        write_summary(plan)
    return folder / paths.RESULTS


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed: see .ci/install-chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def opened(browser, results, tmp_path):
    """Opens a copy that has no other file beside it, and fails on any request or complaint."""
    copy = Path(shutil.copy(results / "report.html", tmp_path)).as_uri()
    requests, complaints = [], []

    def open_page(width=1280, scheme="light", **options):
        size = {"width": width, "height": 800}
        page = browser.new_page(viewport=size, color_scheme=scheme, offline=True, **options)
        page.set_default_timeout(120_000)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(copy)
        return page

    yield open_page
    assert {url for url in requests if not url.startswith("data:")} == {copy}
    # The policy refuses the script in the flame graph, and has nothing else to refuse.
    assert [each for each in complaints if "inline script" not in each] == []


def open_everything(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


@pytest.mark.slow
def test_findings_come_first_and_every_picture_and_link_works(opened):
    page = opened()
    assert page.locator("h2").first.inner_text() == "Findings"
    assert page.locator(".findings .badge").all_inner_texts() == ["better"]
    assert page.evaluate("[...document.images].map(each => each.naturalWidth)") == [910] * 4
    flame = page.locator(".drawing").first
    assert flame.locator("rect > title").text_content() == "a frame"
    assert page.evaluate("document.documentElement.id") == ""
    page.get_by_text("one more").click()
    page.get_by_role("figure", name="one more").wait_for(state="visible")
    assert page.locator(".attempt").count() == 8
    assert page.locator(".trace").count() == 7
    for address in page.evaluate("[...document.links].map(each => each.getAttribute('href'))"):
        assert address == "#" or page.locator(address).count() == 1

    log = page.locator(".attempt:has(.bad) pre")
    assert not log.is_visible()
    page.get_by_role("link", name="console.log").click()
    log.wait_for(state="visible")


@pytest.mark.slow
def test_hostile_words_stay_text_in_the_page(opened):
    page = opened()
    open_everything(page)
    assert page.title() == "tickbench report"
    assert page.locator("script:not(.drawing *), [onerror]").count() == 1  # our own
    lines = page.locator(".attempt pre").first.text_content().split("\n")
    assert lines[-2:] == [LONG_FRAME[:240] + "…", "[1 line not shown]"]
    assert len(lines) == 20
    for place in ("section > p", "td"):
        assert any(HOSTILE.strip() in each for each in page.locator(place).all_inner_texts()), place
    assert page.locator(".drawing").first.get_attribute("aria-label") == HOSTILE.strip()


@pytest.mark.slow
@pytest.mark.parametrize(("width", "scheme"), [(320, "light"), (375, "dark"), (1000, "dark")])
def test_it_never_scrolls_sideways_and_follows_the_colour_scheme(opened, width, scheme):
    page = opened(width, scheme)
    open_everything(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.get_by_role("link", name="Evidence", exact=True).is_visible()
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (int(re.findall(r"\d+", background)[0]) < 128) == (scheme == "dark")


@pytest.mark.slow
def test_hostile_words_stay_text_in_markdown_and_csv(results):
    written = (results / "SUMMARY.md").read_text(encoding="utf-8")
    tokens = MarkdownIt("js-default", {"html": True}).parse(written)
    inline = [child for token in tokens for child in token.children or []]
    assert not [token for token in tokens + inline if token.type.startswith("html")]
    assert all(each.attrs["src"].startswith("charts/") for each in inline if each.type == "image")
    with (results / "tables/trials.csv").open(encoding="utf-8") as file:
        reasons = {row["reason"] for row in csv.DictReader(file)}
    assert reasons == {"", f"'{HOSTILE}{UNBROKEN}"}


@pytest.mark.parametrize(
    "words", ["# a", "###", "- a", "---", "+ a", "1. a", "22) a", "> a", "-5", "1.5", HOSTILE]
)
def test_text_never_starts_a_block(words):
    tokens = MarkdownIt("js-default", {"html": True}).parse(markdown.line(words))
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
    assert [child.content for child in tokens[1].children] == [words.strip()]


def test_past_the_limit_it_keeps_the_attempts_that_went_wrong(plan_of, monkeypatch, no_charts):
    monkeypatch.setattr(cards, "MAX_CARDS", 2)
    plan = hostile_plan(repeats=2)
    *fine, last = plan.trials.values()
    for trial in fine:
        store_attempt(trial)
    (store_attempt(last) / "trace.csv").write_text("event,time,value\ntick,torn")
    write_summary(plan)
    page = paths.REPORT.read_text(encoding="utf-8")
    assert page.count('class="attempt"') == 2
    assert "its evidence is damaged: trace.csv" in page
    assert "leaves out 2" in page


def test_a_picture_stays_among_the_charts():
    chart = Chart("../../private", "a title", "x", "y")
    assert Path(address_of(chart)).parent == Path("charts")


@pytest.mark.slow
def test_a_flame_graph_can_be_zoomed_and_searched(opened):
    page = opened()
    graph, tools = page.get_by_role("figure", name="a real one"), page.locator(".tools")

    def frame(name):
        return graph.locator(".frame", has=page.locator(f"title:text('{name}:')"))

    def width(name):
        return round(float(frame(name).locator("rect").get_attribute("width")))

    assert (width("a.Brain.tick"), width("a.Poi.search")) == (295, 118)
    frame("a.Brain.tick").click()
    assert (width("a.Main.run"), width("a.Brain.tick"), width("a.Poi.search")) == (1180, 1180, 472)
    assert not frame("a.Mob.push").is_visible()
    tools.get_by_role("button", name="Zoom out").click()
    assert (width("a.Brain.tick"), frame("a.Mob.push").is_visible()) == (295, True)

    tools.get_by_role("searchbox").fill("POI")
    assert graph.locator(".found").count() == 2
    assert tools.locator("output").inner_text() == "10.0% is in frames that match"


@pytest.mark.slow
def test_with_scripts_off_it_shows_all_and_offers_nothing_that_would_not_work(opened):
    page = opened(375, java_script_enabled=False)
    assert page.get_by_role("figure", name="a real one").get_by_text("Brain.tick").last.is_visible()
    assert page.locator("input, button").count() == 0
