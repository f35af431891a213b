"""The user's repository is only read, from a hook too, whatever git the build runs."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest
import yaml

from tests.kinds.bisect.repository import commit, git
from tests.project import load
from tickbench.base.errors import UserError
from tickbench.servers.builds.sources import commit_named, commits_between
from tickbench.servers.tools import JDK
from tickbench.system.environment import inherited_environment

pytestmark = pytest.mark.skipif(
    os.name == "nt" or not shutil.which("git"), reason="it needs git, and runs shell scripts"
)

# Like Paper's build, it makes commits and moves HEAD. Its "jar" says which history it saw.
GRADLEW = """#!/bin/sh
jar=paper-server/build/libs/paper-paperclip-1.jar
mkdir -p "$(dirname $jar)"
[ -f $jar ] && exit
seen=$(git log -1 --format=%s)
git rm -q --cached game.txt && git commit -qm "by the build" && git switch -qc built || seen=none
echo "$seen: $(cat game.txt)" > $jar
"""
BUILD = """
import sys
from pathlib import Path
from tickbench.planning.planner import make_plan
from tickbench.planning.sources import Sources
from tickbench.servers.builds.build import Build
(build := Build(make_plan(Sources(files=[Path("my.yaml")])).servers["s"])).install()
Path("built").write_bytes(build.product.read_bytes())
"""


@pytest.fixture
def fork(tmp_path):
    (source := tmp_path / "fork" / "server").mkdir(parents=True)
    for folder in (source, source.parent):
        (folder / "gradlew").write_text(GRADLEW)
        (folder / "gradlew").chmod(0o755)
    for subject in ("first", "second"):
        for folder in (source, source.parent):
            (folder / "game.txt").write_text(subject)
        commit(source.parent, subject)
    return source.parent


def building(bench, source, monkeypatch, cache):
    """The shell command that builds it, and leaves the jar as the file `built`."""
    monkeypatch.setenv("TICKBENCH_CACHE", str(cache))
    JDK.folder.mkdir(parents=True)  # the stand-in for Gradle needs no Java
    (JDK.folder / "tickbench.json").write_text("{}")
    config = {"servers": {"s": {"type": "paper", "source": source}}}
    (bench / "my.yaml").write_text(yaml.safe_dump(config | {"experiments": [load("e", ["s"])]}))
    return f"cd {shlex.quote(str(bench))} && {shlex.join([sys.executable, '-c', BUILD])}"


def files_in(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file: (file.stat().st_mtime_ns, file.stat().st_nlink) for file in files}


@pytest.mark.slow
@pytest.mark.parametrize("is_linked", [False, True], ids=["main", "linked worktree"])
@pytest.mark.parametrize("key", ["git", "folder"])
def test_a_pre_commit_hook_changes_nothing(fork, tmp_path, monkeypatch, is_linked, key):
    tree = tmp_path / "linked" if is_linked else fork
    if is_linked:
        git(fork, "worktree", "add", "-q", "-b", "work", tree)
    source = {key: str(tree)} | ({"revision": "HEAD~1"} if key == "git" else {})
    hook = fork / ".git/hooks/pre-commit"
    once = '[ -n "$IN_HOOK" ] && exit 1; export IN_HOOK=1'  # a build within the build would hang
    hook.write_text(
        f"#!/bin/sh\n{once}\n{building(tmp_path, source, monkeypatch, tmp_path / 'cache')}\n"
    )
    hook.chmod(0o755)
    branches = git(tree, "branch")
    (tree / "new.txt").write_text("new")
    git(tree, "add", "new.txt")
    (tree / "game.txt").write_text("third")
    git(tree, "commit", "-qam", "third")

    assert git(tree, "log", "--format=%s").split() == ["third", "second", "first"]
    assert git(tree, "show", "--name-status", "--format=") == "M\tgame.txt\nA\tnew.txt"
    assert (git(tree, "branch"), git(tree, "status", "--porcelain")) == (branches, "")
    built = (tmp_path / "built").read_text().strip()
    assert built == ("first: first" if key == "git" else "second: third")
    assert {links for _, links in files_in(fork / ".git").values()} == {1}


@pytest.mark.slow
def test_a_build_does_not_find_the_repository_that_holds_the_cache(fork, tmp_path, monkeypatch):
    command = building(tmp_path, {"folder": str(fork / "server")}, monkeypatch, fork / "cache")
    before = files_in(fork / ".git")
    (fork / "server/gradlew").write_text(
        GRADLEW.replace("git rm -q --cached game.txt", "git add .")
    )
    subprocess.run(command, shell=True, check=True)
    assert files_in(fork / ".git") == before


def test_no_variable_that_ties_git_to_a_repository_is_passed_on(fork, monkeypatch):
    of_a_repository = set(git(fork, "rev-parse", "--local-env-vars").split())
    for name in [*of_a_repository, "GIT_SSH_COMMAND"]:
        monkeypatch.setenv(name, "x")
    passed = inherited_environment().keys()
    # The user's own `git -c` settings may be how git reaches a remote.
    assert of_a_repository & passed <= {"GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT"}
    assert "GIT_SSH_COMMAND" in passed


def test_a_hook_of_another_repository_does_not_choose_the_commit(fork, tmp_path, monkeypatch):
    head = git(fork, "rev-parse", "HEAD")
    commit(tmp_path / "other", "other")
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "other/.git"))
    assert commit_named(str(fork), "HEAD") == head


def test_a_shallow_clone_is_named_as_the_cause(fork, tmp_path):
    git(fork, "branch", "old", "HEAD~1")
    commit(fork, "third")
    shallow = tmp_path / "shallow"
    git(tmp_path, "clone", "-q", "--depth=1", "--no-single-branch", fork.as_uri(), shallow)
    with pytest.raises(UserError, match=r"shallow clone, and has no revision 'HEAD~1'.*unshallow"):
        commit_named(str(shallow), "HEAD~1")
    with pytest.raises(UserError, match="shallow clone, and lacks the history from origin/old to"):
        commits_between(str(shallow), "origin/old", "HEAD", 10)
    with pytest.raises(UserError, match="found no revision 'HEAD~9'"):
        commit_named(str(fork), "HEAD~9")
