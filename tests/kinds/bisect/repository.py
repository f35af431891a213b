"""Local git repositories, and one of the Minestom host with a known fault."""

import os
import shutil
import subprocess

from tickbench.servers.tools import TOOLS

_PERSON = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "a"), ("EMAIL", "a@localhost"), ("DATE", "2026-01-01T00:00Z"))
}
_SLOWDOWN = "src/main/java/tickbench/host/Slowdown.java"


def git(folder, *words):
    environment = os.environ | _PERSON | {"GIT_CONFIG_GLOBAL": os.devnull}
    return subprocess.check_output(["git", *words], cwd=folder, env=environment, text=True).strip()


def commit(folder, subject):
    if not (folder / ".git").exists():
        folder.mkdir(parents=True, exist_ok=True)
        git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", subject)
    return git(folder, "rev-parse", "HEAD")


def host_with_history(folder, count, slow_from, unbuildable):
    """Returns the commits, oldest first. From `slow_from` on, ticks take 15% longer."""
    shutil.copytree(TOOLS["minestom-host"].source, folder, ignore=shutil.ignore_patterns("target"))
    source, commits = (folder / _SLOWDOWN).read_text(encoding="utf-8"), []
    slow = source.replace('(PROPERTY, "0")', '(PROPERTY, "0.15")')
    assert slow != source
    for number in range(count):
        ending = "does not compile" if number == unbuildable else f"// change {number}"
        text = slow if number >= slow_from else source
        (folder / _SLOWDOWN).write_text(f"{text}{ending}\n", encoding="utf-8")
        commits.append(commit(folder, f"Change {number}"))
    return commits
