"""The Paper and Folia edits, on a small tree of our own that runs beside its unpatched twin."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.project import QUICK_JVM, QUICK_TOOL
from tickbench.base.errors import UserError
from tickbench.planning.servers import read_servers
from tickbench.planning.sources import Sources
from tickbench.servers.builds.patches import find_patch, read_patch
from tickbench.servers.builds.tree import Tree
from tickbench.servers.tools import TOOLS, java_program

POI, OWNERSHIP = "remember-empty-poi-searches", "remember-last-ownership-check"
PAPER_LIKE = Path(__file__).parent / "paper_like"


def patch(folder, name, type_name="folia"):
    document = Sources(overrides={"servers": {"s": {"type": type_name}}}).read()
    recipe = read_servers(document)["s"].type.recipe
    read_patch(find_patch(name), recipe.patched_as).apply(Tree(folder, recipe.roots))


def edit(folder, name, old, new):
    (file,) = folder.rglob(name)
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def run(folder, check):
    """The answers, and the counts of work by name."""
    javac = [java_program("javac"), *QUICK_TOOL, "-d", folder / "classes"]
    subprocess.run([*javac, *folder.rglob("*.java")], check=True)
    command = [java_program(), *QUICK_JVM, "-cp", folder / "classes", check]
    lines = subprocess.check_output(command, text=True).splitlines()
    counts = (line.split() for line in lines if line.startswith("count"))
    return [line for line in lines if line.startswith("answer")], {n: int(c) for _, n, c in counts}


@pytest.fixture
def tree(tmp_path):
    return shutil.copytree(PAPER_LIKE, tmp_path / "tree")


@pytest.fixture(scope="module")
def unpatched(java, tmp_path_factory):
    folder = shutil.copytree(PAPER_LIKE, tmp_path_factory.mktemp("unpatched") / "tree")
    return {check: run(folder, check) for check in ("Searches", "Ownership")}


@pytest.mark.slow
def test_the_memo_never_changes_an_answer_and_never_costs_much(tree, unpatched):
    patch(tree, POI)
    (answers, columns), (expected, before) = run(tree, "Searches"), unpatched["Searches"]
    assert 0.5 < sum(answer.endswith("[]") for answer in expected) / len(expected) < 0.99
    assert answers == expected
    assert set(before.values()) == {320 * 49}
    assert columns == {
        "quiet": 49,
        "far-changes": 49,
        "near-changes": 320 * 49,
        "just-out-of-range": 330 * 49,
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("world == proof.world", "true"),
        ("== proof.changes", ">= 0"),
        ("(y - proof.y) <= SLACK", "(y - proof.y) <= 99"),
        ("range + SLACK", "range + SLACK - 1"),
        ("chunkZ <= (z + range)", "chunkZ < (z + range)"),
    ],
)
def test_that_comparison_catches_a_faulty_memo(tree, unpatched, right, wrong):
    patch(tree, POI)
    edit(tree, "EmptySearchMemo.java", right, wrong)
    assert run(tree, "Searches")[0] != unpatched["Searches"][0]


@pytest.mark.slow
def test_the_last_ownership_check_changes_no_answer_and_spares_lookups(tree, unpatched):
    patch(tree, POI)
    patch(tree, OWNERSHIP)
    (answers, lookups), (expected, before) = run(tree, "Ownership"), unpatched["Ownership"]
    assert answers == expected
    assert lookups["ticking"] < 0.9 * before["ticking"]
    assert lookups["shutdown"] == before["shutdown"] == 5000

    edit(tree, "LastOwnershipCheck.java", "world = null;", "")
    assert run(tree, "Ownership")[0] != expected


def test_papers_layout_with_windows_line_ends_gets_the_same_edits(tree, tmp_path):
    paper = shutil.copytree(PAPER_LIKE / "folia-server", tmp_path / "paper" / "paper-server")
    for file in paper.rglob("*.java"):
        file.write_bytes(file.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    patch(paper.parent, POI, "paper")
    patch(tree, POI)
    for file in (tree / "folia-server").rglob("*.java"):
        assert (paper / file.relative_to(tree / "folia-server")).read_text() == file.read_text()
    edited = next(paper.rglob("AcquirePoi.java")).read_bytes()
    assert b"emptySearchMemo" in edited
    assert edited.count(b"\n") == edited.count(b"\r\n")


def test_a_search_that_does_not_load_is_refused(tree):
    edit(tree, "AcquirePoi.java", "PoiAccess.LOAD_FOR_SEARCHING", "PoiAccess.NEVER_LOAD")
    with pytest.raises(UserError, match=r"AcquirePoi.java: the anchor 'findNearest.*' is missing"):
        patch(tree, POI)


@pytest.mark.parametrize("name", [POI, OWNERSHIP])
def test_a_second_application_is_refused(tree, name):
    patch(tree, name)
    with pytest.raises(UserError, match="applied already"):
        patch(tree, name)


def test_the_memo_still_fits_the_minestom_host(tmp_path):
    host = shutil.copytree(TOOLS["minestom-host"].source / "src", tmp_path / "src")
    patch(tmp_path, POI, "minestom")
    assert "memo.isSurelyEmpty" in next(host.rglob("WorkstationSearch.java")).read_text()


@pytest.mark.slow
def test_a_change_during_the_probe_voids_the_proof(java, tmp_path):
    shutil.copy(find_patch(POI) / "EmptySearchMemo.java", tmp_path)
    shutil.copy(PAPER_LIKE.with_name("ChangeDuringProbe.java"), tmp_path)
    assert run(tmp_path, "ChangeDuringProbe")[0] == ["answer true", "answer false"]
