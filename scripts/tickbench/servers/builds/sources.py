"""A source: tied offline to exact content, and later copied for a build."""

import contextlib
import fnmatch
import os
import re
import shutil
import subprocess
from collections.abc import Collection
from pathlib import Path

from tickbench.base import paths
from tickbench.base.digests import digest_of, sha256_of
from tickbench.base.errors import UserError
from tickbench.servers.recipes import Source
from tickbench.system.child import run_to_end
from tickbench.system.environment import inherited_environment

_ADDRESS = re.compile(r"\w+://|[\w.-]+@[\w.-]+:")
_COMMIT = re.compile(r"[0-9a-f]{7,64}")
_CACHES = {".gradle", ".idea", "node_modules"}
# Only beside the file of the tool that makes them, since a package may have the same name.
_OUTPUTS = {"pom.xml": "target", "build.gradle": "build", "build.gradle.kts": "build"}


def pin(source: Source) -> Source:
    """The source with absolute paths, and a commit for a revision."""
    if source.folder:
        folder = _existing(source.folder)
        for name, made in (("results", paths.RESULTS.resolve()), ("cache", paths.cache())):
            if made.is_relative_to(folder):
                raise UserError(
                    f"{folder} contains the {name} folder, so every run would change it"
                )
        return Source(folder=folder)
    assert source.git and source.revision
    if _ADDRESS.match(source.git):
        if not _COMMIT.fullmatch(source.revision.lower()):
            raise UserError(
                f"'{source.revision}' is not a commit's id, and a name could move unseen. Look it "
                "up with 'git ls-remote', or give the path of your own clone."
            )
        return Source(git=source.git, revision=source.revision.lower())
    repository = _existing(Path(source.git))
    answer = _ask(
        repository, "rev-parse", "--show-prefix", "--verify", f"{source.revision}^{{commit}}"
    )
    if answer.returncode:
        _refuse_if_shallow(repository, f"has no revision '{source.revision}'")
        reason = answer.stderr.strip()
        raise UserError(f"found no revision '{source.revision}' in {repository} ({reason})")
    prefix, commit = answer.stdout.splitlines()
    if prefix:
        raise UserError(f"{repository} is not the top of its repository. Use 'folder'.")
    return Source(git=str(repository), revision=commit)


def commit_named(repository: str, revision: str) -> str:
    if _ADDRESS.match(repository):
        raise UserError(f"a range of commits needs a clone of your own, and {repository} is none")
    if not revision or revision.startswith("-"):
        raise UserError(f"'{revision}' is no commit, branch or tag")
    return str(pin(Source(git=repository, revision=revision)).revision)


def commits_between(repository: str, first: str, last: str, most: int) -> list[tuple[str, str]]:
    """The ids and subjects of commits, oldest first, with both ends. A merge counts as one."""
    start, end = (commit_named(repository, each) for each in (first, last))

    folder = _existing(Path(repository))

    def log(*options: str) -> list[str]:
        said = _ask(folder, "log", "--no-show-signature", "--format=%H %s", *options, "--").stdout
        return re.findall(r"(?m)^[0-9a-f]{40,64} .*", said)

    later = log("--first-parent", f"--max-count={most}", f"{start}..{end}")
    if log("--first-parent", "--max-parents=0", f"{start}..{end}"):
        _refuse_if_shallow(folder, f"lacks the history from {first} to {last}")
    if not later or log("--max-count=1", f"{end}..{start}"):
        raise UserError(f"{first} should be an ancestor of {last}, and is not")
    if len(later) >= most:
        raise UserError(f"there are more than {most:,} commits from {first} to {last}")
    lines = [*log("--max-count=1", start), *reversed(later)]
    return [(commit, subject) for commit, _, subject in (line.partition(" ") for line in lines)]


def folder_digest(folder: Path) -> str:
    contents = {}
    for parent, folders, files in os.walk(folder, followlinks=True):
        skipped = {".git", *_left_by_builds(parent, folders + files)}
        folders[:] = set(folders) - skipped
        for file in (Path(parent, name) for name in set(files) - skipped):
            if file.is_file():
                contents[file.relative_to(folder).as_posix()] = sha256_of(file)
    return digest_of(contents, 16)


def copy_packages(source: Path, target: Path) -> None:
    """Copies Node's packages, and links their bulky game data. `Text.save` unlinks it first."""

    def link_or_copy(file: str, copy: str) -> None:
        if file.endswith(".json"):
            with contextlib.suppress(OSError):  # some file systems have no links
                return os.link(file, copy)
        shutil.copy2(file, copy)
        return None

    shutil.copytree(source, target, symlinks=True, copy_function=link_or_copy)


def copy_folder(folder: Path, target: Path, log: Path) -> None:
    """Copies a folder through its links, so that no edit or git command reaches the original."""
    pointers = []

    def not_copied(parent: str, names: Collection[str]) -> set[str]:
        if Path(parent, ".git").is_file():
            pointers.append(Path(parent).relative_to(folder))
        if Path(parent).name == ".git":  # the locks are those of a commit whose hook runs us
            return {"hooks", "worktrees", *fnmatch.filter(names, "*.lock")}
        return _left_by_builds(parent, names)

    shutil.copytree(folder, target, ignore=not_copied, ignore_dangling_symlinks=True)
    for inner in pointers:
        _cut_loose(folder / inner, target / inner, target, log)


def _cut_loose(original: Path, copy: Path, top: Path, log: Path) -> None:
    """Gives a copy its own `.git`, which in a worktree or submodule names the user's repository."""
    named = os.fsdecode((copy / ".git").read_bytes()).removeprefix("gitdir:").strip()
    if not (copy / named).resolve().is_relative_to(top.resolve()):
        (copy / ".git").unlink()
        with contextlib.suppress(UserError):  # a build that needs the history will say so
            _clone(str(original), clone := copy / ".tickbench-clone", log)
            (clone / ".git").rename(copy / ".git")
            clone.rmdir()
            run_to_end([_git(), "reset", "--quiet"], folder=copy, log=log)


def check_out(repository: str, commit: str, target: Path, log: Path) -> None:
    """Checks out a commit in a whole clone, because Paper's build reads the history."""
    _clone(repository, target, log)
    run_to_end([_git(), "switch", "--detach", commit], folder=target, log=log)


def _clone(repository: str, target: Path, log: Path) -> None:
    """Clones with no hard links, through which git would change the times of the user's objects."""
    options = ["-c", "core.longpaths=true", "-c", "core.autocrlf=false"]
    clone = [
        _git(),
        "clone",
        "--no-checkout",
        "--no-hardlinks",
        *options,
        "--",
        repository,
        target.name,
    ]
    run_to_end(clone, folder=target.parent, log=log, environment={"GIT_TERMINAL_PROMPT": "0"})


def _ask(repository: Path, *words: str) -> subprocess.CompletedProcess[str]:
    """Runs a git command that only reads."""
    return subprocess.run(
        [_git(), *words],
        cwd=repository,
        env=inherited_environment(),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )


def _refuse_if_shallow(repository: Path, lack: str) -> None:
    if _ask(repository, "rev-parse", "--is-shallow-repository").stdout.strip() == "true":
        raise UserError(
            f"{repository} is a shallow clone, and {lack}. Run 'git fetch --unshallow' there, "
            "or give actions/checkout 'fetch-depth: 0'."
        )


def _left_by_builds(_: str, names: Collection[str]) -> set[str]:
    return _CACHES | {output for tool, output in _OUTPUTS.items() if tool in names}


def _existing(folder: Path) -> Path:
    if not (resolved := folder.expanduser().resolve()).is_dir():
        raise UserError(f"there is no folder {resolved}")
    return resolved


def _git() -> str:
    if not (found := shutil.which("git")):
        raise UserError("a source in git needs the git program, and none is on the PATH")
    return found
