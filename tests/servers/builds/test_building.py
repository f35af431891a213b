"""From a config's `source` and `patches` to a cached build."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.project import load
from tickbench.base.errors import UserError
from tickbench.servers.builds.build import Build
from tickbench.servers.installation import installation_of
from tickbench.servers.tools import JDK

POI = "remember-empty-poi-searches"
# Stands in for Gradle, with Paper's task names and layout. Its "jar" is the one source file.
GRADLEW = f"""#!{sys.executable}
import os, pathlib, sys
game = pathlib.Path("paper-server/src/minecraft/java/net/Game.java")
jar = pathlib.Path("paper-server/build/libs/paper-paperclip-1.jar")
assert os.environ["GIT_AUTHOR_NAME"] and os.environ["JAVA_HOME"]
tasks = {{"applyPatches": (pathlib.Path("game.txt"), game), "createPaperclipJar": (game, jar)}}
source, made = tasks[sys.argv[-1]]
if "oops" in source.read_text():
    sys.exit("Game.java:1: error: oops")
made.parent.mkdir(parents=True, exist_ok=True)
made.write_text(source.read_text())
"""
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
runs_scripts = pytest.mark.skipif(os.name == "nt", reason="the stand-in for Gradle is a script")


def write_diff(new, name="mine.diff", old="slow"):
    Path(name).write_text(
        f"--- a/net/Game.java\n+++ b/net/Game.java\n@@ -1 +1 @@\n-{old}\n+{new}\n"
    )
    return name


def git(*arguments):
    names = ["-c", "user.name=t", "-c", "user.email=t@localhost", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", "-C", "my fork", *names, *arguments], text=True).strip()


@pytest.fixture
def planned(plan_of):
    fork = Path("my fork")
    fork.mkdir()
    (fork / "game.txt").write_text("slow\n")
    (fork / "gradlew").write_text(GRADLEW)
    (fork / "gradlew").chmod(0o755)
    (fork / "build.gradle.kts").touch()

    def plan(**settings):
        server = {"type": "paper", "source": {"folder": "my fork"}} | settings
        return plan_of({"servers": {"s": server}, "experiments": [load("e", ["s"])]})

    return plan


@pytest.fixture
def build_of(planned):
    JDK.folder.mkdir(parents=True)  # in this test's own cache: the stand-in needs no Java
    (JDK.folder / "tickbench.json").write_text("{}")
    return lambda **settings: Build(planned(**settings).servers["s"])


def test_a_trial_is_named_by_the_content_of_source_and_patches(planned):
    def digest(**settings):
        return next(iter(planned(**settings).trials.values())).digest

    plain, patched = digest(), digest(patches=[write_diff("fast")])
    assert digest(patches=[]) == plain != patched
    assert digest(patches=[write_diff("fast", "a copy.patch")]) == patched
    assert digest(patches=[write_diff("faster")]) != patched
    for left_by_a_build in ("build", ".gradle"):
        Path("my fork", left_by_a_build).mkdir()
        Path("my fork", left_by_a_build, "output").touch()
    assert digest() == plain
    Path("my fork/game.txt").write_text("other\n")
    assert digest() != plain


@pytest.mark.slow
@runs_scripts
def test_both_sides_are_built_alike_and_only_once(build_of):
    plain, patched = build_of(), build_of(patches=[write_diff("fast")])
    for build, content in ((plain, "slow\n"), (patched, "fast\n")):
        build.install()
        assert build.product.read_text() == content
        assert installation_of(build.server).needs.id == build.id
    assert not Path("my fork/paper-server").exists()
    assert build_of(patches=["mine.diff"], heap="3G").is_installed()


@pytest.mark.slow
@runs_scripts
def test_a_prepared_folder_keeps_its_own_edits(build_of):
    game = Path("my fork/paper-server/src/minecraft/java/net/Game.java")
    game.parent.mkdir(parents=True)
    game.write_text("edited by hand\n")
    (build := build_of()).install()
    assert build.product.read_text() == "edited by hand\n"


@needs_git
@pytest.mark.slow
@runs_scripts
def test_a_revision_is_built_and_not_the_working_files(build_of):
    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "first")
    first = git("rev-parse", "HEAD")
    Path("my fork/game.txt").write_text("second\n")
    git("commit", "-qam", "second")
    Path("my fork/game.txt").write_text("not committed\n")
    address = Path("my fork").resolve().as_uri()
    for repository, revision, content in (("my fork", "HEAD", "second"), (address, first, "slow")):
        (build := build_of(source={"git": repository, "revision": revision})).install()
        assert build.product.read_text().strip() == content
    assert build_of(source={"git": "my fork", "revision": "HEAD~1"}).is_installed()
    with pytest.raises(UserError, match="found no revision 'nope'"):
        build_of(source={"git": "my fork", "revision": "nope"})


@pytest.mark.slow
@runs_scripts
@pytest.mark.parametrize(
    ("diff", "message"),
    [
        ({"new": "oops"}, r"gradlew exited with 1. The end of .*\.log:\n.*error: oops"),
        ({"new": "x", "old": "y"}, "mine.diff does not apply. net/Game.java:1: expected 'y'"),
    ],
)
def test_a_failed_build_says_why_and_is_not_kept(build_of, diff, message):
    build = build_of(patches=[write_diff(**diff)])
    with pytest.raises(UserError, match=f"s could not be built: .*{message}"):
        build.install()
    assert not build.folder.exists()


@pytest.mark.slow
@runs_scripts
@pytest.mark.parametrize("changed", ["mine.diff", "my fork/game.txt"])
def test_what_changed_since_planning_is_not_cached_under_its_old_digest(build_of, changed):
    build = build_of(patches=[write_diff("fast")])
    Path(changed).write_text(Path(changed).read_text().replace("slow", "slower"))
    with pytest.raises(UserError, match="has changed since this run started"):
        build.install()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"patches": ["remember-empty-poi"]}, f"Did you mean '{POI}'?"),
        ({"patches": [POI, POI.upper()]}, "servers.s.patches[1]: 'REMEMBER"),
        ({"patches": ["remember-last-ownership-check"]}, "patches folia, but not paper"),
        ({"patches": ["my fork"]}, "has no patch.yaml"),
        ({"patches": [POI], "source": None}, "type paper needs a 'source'"),
        ({"build": 74}, "give 'source' or 'build', not both"),
        ({"type": "vanilla"}, "type vanilla has no 'recipe'"),
        ({"source": {"git": "my fork"}}, "both 'git' and 'revision'"),
        ({"source": {"folder": "nowhere"}}, "there is no folder"),
        ({"source": {"folder": "."}}, "contains the results folder"),
        ({"source": {"git": "file:///fork", "revision": "main"}}, "a name could move unseen"),
    ],
)
def test_a_mistake_is_found_before_anything_is_built(planned, settings, message):
    with pytest.raises(UserError, match=re.escape(message)):
        planned(**settings)
