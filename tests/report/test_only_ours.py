"""tickbench deletes and replaces only what it wrote, and opens others' exports within limits."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from kernels.bench.cli import main as bench
from tests.derived import write_summary
from tests.project import load
from tests.report.test_sharing import tickbench
from tests.stand_ins.evidence import store_attempt
from tickbench.analysis.results import Results
from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.kinds.section import Chart, Point
from tickbench.planning.runs import Run
from tickbench.profiling.flame import flame_graph
from tickbench.profiling.recording import Recording, Stack
from tickbench.report.authorship import is_our_output
from tickbench.report.charts import draw
from tickbench.report.output import Output
from tickbench.report.summary import summary_files
from tickbench.workflow.freshness import require_ours

RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture
def plan(plan_of, no_charts):
    servers = {"a": {"type": "flying-squid"}}
    plan = plan_of({"servers": servers, "experiments": [load("e", ["a"], repeats=1)]})
    store_attempt(*plan.trials.values())
    Run(plan=plan).save()
    return plan


def put(name, content=b"mine"):
    paths.write_atomically(Path(name), content)
    return Path(name)


def plot(name):
    Figure((1, 1)).savefig(put(name))
    return Path(name)


def test_the_users_files_in_the_results_stay(plan):
    own = [plot("results/charts/my-plot.png"), plot("results/charts/my.timeline.png")]
    own += [put(f"results/tables/{name}.csv") for name in ("history", "kernel_notes", "profiles")]
    own.append(put("results/charts/e.flame-1.svg", b"<svg/>"))
    before = [file.read_bytes() for file in own]
    write_summary(plan)
    tickbench("report")
    assert [file.read_bytes() for file in own] == before


def test_a_run_after_a_report_knows_its_earlier_answers(plan):
    for with_gist in (True, False, True):
        files = summary_files(Run(plan=plan), Results(plan), with_gist=with_gist)
        Output("summary").replace(files)
    assert Path("results/.answers.json").read_bytes() == files[".answers.json"]


def test_a_stale_file_of_ours_goes_unless_it_was_since_replaced(tmp_path):
    output = Output("summary", tmp_path)
    output.replace({"charts/a.png": b"a", "charts/b.png": b"b"})
    put(tmp_path / "charts/b.png")
    with pytest.raises(UserError, match=r"b\.png is in the way"):
        output.replace({"charts/b.png": b"new"})
    output.replace({})
    assert [(f.name, f.read_bytes()) for f in tmp_path.glob("charts/*")] == [("b.png", b"mine")]


def test_what_the_first_release_left_is_known_without_a_list(plan, tmp_path):
    shutil.unpack_archive(RELEASED / "format-1.tar.xz", "old")
    shutil.copytree("old/results/tables", paths.TABLES)
    shutil.copy("old/results/SUMMARY.md", paths.SUMMARY)
    require_ours(["results/tables/trials.csv"])
    assert "Wrote" in tickbench("report")


@pytest.mark.parametrize("name", ["SUMMARY.md", "report.html", "tables/verdicts.csv"])
def test_a_report_takes_the_place_of_no_other_file(plan, name):
    own = put(f"docs/{name}", b"# Summary\n")
    with pytest.raises(UserError, match="is in the way"):
        tickbench("report", "--out", "docs")
    assert [file for file in Path("docs").rglob("*") if file.is_file()] == [own]
    own.unlink()
    for _ in range(2):
        assert "Wrote" in tickbench("report", "--out", "docs")
        for listed in Path("docs").glob(".*.json"):
            listed.unlink()


@pytest.mark.parametrize("name", ["SUMMARY.md", "run.json", "tables/history.csv"])
def test_the_workflow_is_stopped_before_snakemake_clears_a_users_file(plan, name):
    require_ours(["results/tables/history.csv"])
    put(f"results/{name}", b'{"mine": 1}')
    with pytest.raises(UserError, match="is in the way"):
        require_ours(["results/tables/history.csv"])


def test_an_export_replaces_only_an_export(plan):
    for _ in range(2):
        assert "Wrote" in tickbench("export", "--out", "sent.zip")
    shutil.make_archive("backup", "zip", ".", "results")
    with zipfile.ZipFile("sent.zip", "a") as archive:
        archive.writestr("world/level.dat", "mine")
    for file in (Path("backup.zip"), Path("sent.zip"), put("cut.zip")):
        before = file.read_bytes()
        with pytest.raises(UserError, match="is in the way"):
            tickbench("export", "--out", file)
        assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["profile", "a.jfr", "--flame-graph", "logo.svg"], "logo.svg"),
        (["compare-worlds", "a", "b", "--map", "server-icon.png"], "server-icon.png"),
        (["doctor", "a", "--configfile", "my.yaml"], "results/doctor-a.zip"),
    ],
)
def test_no_other_command_replaces_a_users_file(plan, command, name):
    own = put(name)
    with pytest.raises(UserError, match="is in the way"):
        tickbench(*command)
    assert own.read_bytes() == b"mine"


def test_nor_does_a_benchmark(tmp_path):
    own = put(tmp_path / "ops.json", b"[]")
    with pytest.raises(SystemExit):
        bench(["push", "--out", str(own)])
    assert own.read_bytes() == b"[]"


def test_our_pictures_are_known_by_their_content(tmp_path):
    chart = draw(Chart("c", "t", "x", "y", dots=[Point("", "a", 1, 1)]))
    graph = flame_graph(Recording(names=["a"], stacks=[Stack("t", (0,), 1)]), [], "t", "")
    assert is_our_output(put(tmp_path / "a.png", chart))
    assert is_our_output(put(tmp_path / "a.svg", graph))


def zeros(archive):
    with archive.open("results/big", "w") as member:
        for _ in range(70):
            member.write(bytes(2**20))


@pytest.mark.parametrize(
    ("fill", "message"),
    [
        (zeros, "unpacks to 73,400,320 bytes"),
        (lambda archive: archive.writestr("a/" * 900 + "b", ""), "nested more than 20"),
        (lambda archive: archive.writestr("a", "b", zipfile.ZIP_BZIP2), "another method"),
        (lambda archive: archive.writestr("run.json", "[" * 100_000), "is damaged"),
    ],
)
def test_an_export_past_a_limit_is_refused(tmp_path, fill, message):
    with zipfile.ZipFile(tmp_path / "sent.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        fill(archive)
    with pytest.raises(UserError, match=message):
        tickbench("report", tmp_path / "sent.zip", "--out", tmp_path / "out")


def test_so_is_a_plan_without_end_and_evidence_nested_without_end(plan):
    next(paths.TRIALS.rglob("bots.log")).write_text('{"event":' + "[" * 100_000 + "}")
    with pytest.raises(UserError, match=r"nested too deeply|RecursionError"):
        tickbench("report")
    run = json.loads(Path("results/run.json").read_bytes())
    run["plan"]["experiments"][0]["repeats"] = 10**12
    put("results/run.json", json.dumps(run))
    with pytest.raises(UserError, match="the limit is 10,000"):
        tickbench("report")
