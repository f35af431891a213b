"""Unified diffs and anchored edits, applied to files as users save them."""

import difflib
import random
import re
from itertools import pairwise

import pytest
import yaml

from tests.stand_ins.addons import write_files
from tickbench.base.errors import UserError
from tickbench.servers.builds import diffs
from tickbench.servers.builds.patches import find_patch, patch_digest, read_patch
from tickbench.servers.builds.sources import copy_packages
from tickbench.servers.builds.tree import Tree

CODE = "class A {\n    void f() {\n        one();\n\n        two();\n    }\n}\n"
HEADER = "--- a/src/A.java\n+++ b/src/A.java\n"
DIFF = HEADER + "@@ -3,4 +3,4 @@\n         one();\n \n-        two();\n+        zwei();\n     }\n"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "tree/src").mkdir(parents=True)
    (tmp_path / "tree/src/A.java").write_bytes(CODE.encode())
    return tmp_path / "tree/src/A.java"


@pytest.fixture
def apply(tmp_path, file):
    """Takes a diff as text or bytes, or the keys of one anchored edit."""

    def to_tree(diff=None, **edit):
        path = tmp_path / "my patch"
        if diff is None:
            path.mkdir(exist_ok=True)
            edits = [{"file": "src/A.java"} | edit]
            (path / "patch.yaml").write_text(yaml.safe_dump({"types": {"t": {"edits": edits}}}))
        else:
            path = path.with_suffix(".diff")
            path.write_bytes(diff.encode() if isinstance(diff, str) else diff)
        patch = read_patch(path, "t")
        patch.apply(Tree(tmp_path / "tree", ["s*"]))
        return patch_digest(patch)

    return to_tree


def unified(old, new, context):
    lines = difflib.unified_diff(old, new, "a/src/A.java", "b/src/A.java", n=context)
    return "".join(each if each[-1] == "\n" else f"{each}\n\\ No newline\n" for each in lines)


def test_random_diffs_give_the_new_file(apply, file):
    chance = random.Random(6)
    words = ["", "}", "-- x", "++ y", "@@ -1 +1 @@", "é\x0c", "\\ z", *map(str, range(20))]
    for _ in range(150):
        old = [f"{word}\n" for word in chance.choices(words, k=chance.randint(1, 30))]
        new = old.copy()
        for edit in range(chance.randint(1, 4)):
            at = chance.randint(0, len(new))
            new[at : at + chance.randint(0, 2)] = [f"new {edit}\n"] * chance.randint(0, 2)
        for side in (old, new):
            side += ["the end"] * (chance.random() < 0.2)
        if old == new:
            continue
        end = chance.choice(["\n", "\r\n"])
        file.write_bytes("".join(old).replace("\n", end).encode())
        apply(unified(old, new, chance.choice([0, 1, 3])))
        assert file.read_bytes() == "".join(new).replace("\n", end).encode()


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + DIFF.replace("\n", "\r\n"),
        DIFF.replace("\n \n", "\n\n").rstrip(),
        f"From 1234\nSubject: [PATCH] x\n\n---\n A.java | 2 +-\n\n{DIFF}-- \n2.39.5\n",
    ],
)
def test_the_way_a_diff_is_saved_changes_neither_result_nor_digest(apply, file, saved):
    digest = apply(DIFF)
    file.write_bytes(CODE.encode())
    assert apply(saved) == digest
    assert file.read_text() == CODE.replace("two", "zwei")


@pytest.mark.parametrize(
    "header",
    [
        "--- src/A.java.orig\t2026-01-01\n+++ src/A.java\t2026-01-02\n",
        "--- a/A.java\n+++ b/A.java\n",
    ],
)
def test_a_moved_hunk_is_found_from_any_root_and_other_bytes_stay(apply, file, header):
    file.write_bytes(b"// caf\xe9\n\n" + CODE.encode())
    apply(DIFF.replace(HEADER, header))
    assert file.read_bytes() == b"// caf\xe9\n\n" + CODE.replace("two", "zwei").encode()


def test_files_are_added_and_deleted(apply, file):
    added = '--- /dev/null\n+++ "b/src/new/caf\\303\\251 B.java"\n@@ -0,0 +1 @@\n+class B {}\n'
    apply(added + unified(CODE.splitlines(True), [], 3).replace("b/src/A.java", "/dev/null"))
    assert (file.parent / "new/café B.java").read_text() == "class B {}\n"
    assert not file.exists()
    with pytest.raises(UserError, match="applied already"):
        apply(added)


@pytest.mark.parametrize(
    ("diff", "message"),
    [
        (DIFF.replace("two", "three"), "src/A.java:5: expected 'three();', found 'two();'"),
        (DIFF.replace("A.java", "B.java"), "src/B.java: the source has no such file"),
        (DIFF.replace("src/", "../../"), "lies outside the source"),
        (DIFF.removesuffix("     }\n"), "my patch.diff: the diff is damaged: Hunk is shorter"),
        (DIFF + "+one more\n", "my patch.diff:9: the hunk is longer"),
        (DIFF.removeprefix(HEADER), "Unexpected hunk found"),
        (HEADER, "then a line of '@@'"),
        ("", "not a unified diff"),
        (DIFF.encode("utf-16"), "writes UTF-16"),
        ("diff --git a/x b/y\nrename from x\nrename to y\n", "git diff --no-renames"),
        ("--- /dev/null\n+++ b/src/A.java\n@@ -0,0 +1 @@\n+x\n", "the source has one already"),
    ],
)
def test_a_diff_that_does_not_apply_names_the_file_and_the_place(apply, diff, message):
    with pytest.raises(UserError, match=re.escape(message)):
        apply(diff)


def test_a_huge_diff_is_refused(apply, monkeypatch):
    monkeypatch.setattr(diffs, "MAX_BYTES", 10)
    with pytest.raises(UserError, match="larger than the limit"):
        apply(DIFF)


@pytest.mark.parametrize("context", [0, 3])
@pytest.mark.parametrize("new", [CODE + "// end\n", "// top\n" + CODE, CODE.replace("one", "1")])
def test_a_diff_is_not_applied_twice(apply, new, context):
    diff = unified(CODE.splitlines(True), new.splitlines(True), context)
    apply(diff)
    with pytest.raises(UserError, match=r"src/A.java:\d+: the patch is applied already"):
        apply(diff)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        ({"anchor": "one(", "after": "a();\n  b();\n"}, "one();", "one();\n|a();\n|  b();"),
        ({"anchor": "two", "before": "a();", "after": "b();"}, "two();", "a();\n|two();\n|b();"),
        ({"anchor": "one();\ntwo();", "replace": "a();\nb();"}, "one();\n\n|two();", "a();\n|b();"),
        ({"anchor": "two()", "replace": "log(two())"}, "two()", "log(two())"),
        ({"anchor": "void f", "replace": "f"}, "void f", "f"),
    ],
)
def test_an_edit_copies_indentation_and_line_ends_and_is_made_once(
    apply, file, edit, old, new, end
):
    file.write_bytes(CODE.replace("\n", end).encode())
    apply(**edit)
    expected = CODE.replace(*(text.replace("|", " " * 8) for text in (old, new)))
    assert file.read_bytes() == expected.replace("\n", end).encode()
    with pytest.raises(UserError, match=r"src/A\.java: the patch is applied already"):
        apply(**edit)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"anchor": "three"}, "src/A.java: the anchor 'three' is missing"),
        ({"anchor": "();", "after": "x"}, "the anchor '();' occurs 2 times, on lines 3, 5"),
        ({"anchor": " "}, "should be some text"),
        ({"anchor": "one", "aftre": "x"}, "Did you mean 'after'?"),
        ({"anchor": "one", "after": "x", "replace": "y"}, "'replace' cannot go with"),
        ({"anchor": "one", "file": "../A.java"}, "should be a path within the folder"),
    ],
)
def test_a_bad_edit_is_explained(apply, edit, message):
    with pytest.raises(UserError, match=re.escape(message)):
        apply(**edit)


def test_patching_a_builds_packages_leaves_the_stock_ones_alone(apply, tmp_path):
    (stock := tmp_path / "stock").mkdir()
    for name in ("data.json", "code.js"):
        (stock / name).write_text("old\n")
    copy_packages(stock, tmp_path / "tree/packages")
    assert (tmp_path / "tree/packages/data.json").samefile(stock / "data.json")
    for name in ("data.json", "code.js"):
        apply(f"--- a/packages/{name}\n+++ b/packages/{name}\n@@ -1 +1 @@\n-old\n+new\n")
        assert (tmp_path / "tree/packages" / name).read_text() == "new\n"
        assert (stock / name).read_text() == "old\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_hunks_as_papers_build_writes_them(apply, file, line_end):
    added = "--- /dev/null\n+++ b/src/B.java\n@@ -1,0 +_,1 @@\n+class B {}\n"
    apply((DIFF.replace("+3,4", "+_,4") + added).replace("\n", line_end))
    assert file.read_text() == CODE.replace("two", "zwei")
    assert file.with_name("B.java").read_text() == "class B {}\n"


@pytest.mark.parametrize(
    "names",
    [
        ["0001-One.patch", "0002-Two.patch", "0010-Three.PATCH"],
        ["1.diff", "9.diff", "10.diff"],
        ["sources/src/A.java.patch", "features/0001-a.patch", "features/0002-b.patch"],
    ],
)
def test_a_folder_of_diffs_is_applied_in_order(tmp_path, file, names):
    words = ["two", "zwei", "deux", "dos"]
    diffs = [DIFF.replace("zwei", new).replace("two", old) for old, new in pairwise(words)]
    files = dict(zip(names, diffs, strict=True)) | {"README.md": "", "._1.diff": "\0"}
    patch = read_patch(find_patch(str(write_files(tmp_path / "my patches", files))))
    patch.apply(Tree(tmp_path / "tree"))
    assert file.read_text() == CODE.replace("two", "dos")
    with pytest.raises(UserError, match=f"In {names[0]}: src/A.java:5: expected 'two"):
        patch.apply(Tree(tmp_path / "tree"))
