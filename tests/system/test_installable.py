"""A cache that is damaged heals, and one that fills says so. Each test has its own."""

import errno
import hashlib
import io
import json
import os
import shutil
import stat
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tickbench.base.digests import sha256_of
from tickbench.base.errors import UserError, disk_full
from tickbench.servers.tools import NODE, Tool
from tickbench.system.child import Child, run_to_end
from tickbench.system.exclusive import held
from tickbench.system.installable import INVENTORY, RECEIPT
from tickbench.system.inventory import drop_damaged_packages
from tickbench.worlds import amulet

PROGRAM = b"a program\n" * 100


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TICKBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def small_cache(cache):
    cache.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=256k", "tmpfs", cache]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("a small tmpfs cannot be mounted here")
    yield cache
    subprocess.run(["umount", "--lazy", cache], check=True)


@pytest.fixture
def tool_of(tmp_path):
    (tmp_path / "source").write_text("source")
    return lambda builder, name="tool", needs=None: Tool(name, tmp_path / "source", builder, needs)


def fill(tool):
    (tool.folder / "server.jar").write_bytes(PROGRAM)
    (tool.folder / "package-lock.json").write_text('{"packages": {"": {}, "node_modules/a": {}}}')
    for name in ("node_modules/a/package.json", ".git/index", "trust.jks", "logs/latest.log"):
        (tool.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (tool.folder / name).write_text("{}")
    return {"tool.jar SHA-256": sha256_of(tool.folder / "server.jar")}


def conda_tool(folder, content=PROGRAM):
    """Installed as Node is, from a channel of one package."""
    index = {"name": "it", "version": "1", "build": "0", "build_number": 0, "subdir": "noarch"}
    listed = {"_path": "bin/it", "path_type": "hardlink", "size_in_bytes": len(content)}
    listed["sha256"] = hashlib.sha256(content).hexdigest()
    files = {
        "info/index.json": json.dumps(index).encode(),
        "info/paths.json": json.dumps({"paths_version": 1, "paths": [listed]}).encode(),
        "bin/it": content,
    }
    (channel := folder / "channel" / "noarch").mkdir(parents=True)
    with tarfile.open(channel / "it-1-0.tar.bz2", "w:bz2") as archive:
        for name, data in files.items():
            (member := tarfile.TarInfo(name)).size = len(data)
            archive.addfile(member, io.BytesIO(data))
    (channel / "repodata.json").write_text(json.dumps({"packages": {"it-1-0.tar.bz2": index}}))
    spec = {"channels": [channel.parent.as_uri()], "dependencies": ["it"]}
    (folder / "it.yaml").write_text(json.dumps(spec))
    return Tool("it", folder / "it.yaml", NODE.builder)


def cut(file):
    os.truncate(file, file.stat().st_size // 2)


def test_what_is_whole_waits_for_no_other_install(tool_of, cache, capsys):
    tool = tool_of(fill)
    tool.install()
    capsys.readouterr()
    with ThreadPoolExecutor(1) as other, held(cache / f"{tool.id}.lock", ""):
        other.submit(tool.install).result(timeout=20)
    assert not capsys.readouterr().err


@pytest.mark.parametrize("damage", [cut, os.unlink, lambda file: file.write_text("[1]")])
@pytest.mark.parametrize("name", ["server.jar", "node_modules/a/package.json", RECEIPT, INVENTORY])
def test_damage_heals_and_is_named_in_one_line(tool_of, name, damage, capsys):
    tool = tool_of(fill)
    user = tool_of(lambda tool: {}, "user", tool)
    user.install()
    versions, content = user.versions(), (tool.folder / name).read_bytes()
    damage(tool.folder / name)
    capsys.readouterr()
    assert not user.is_installed()
    user.install()
    [line] = capsys.readouterr().err.splitlines()
    assert f"again, as {name}" in line
    assert user.is_installed() and user.versions() == versions
    assert (tool.folder / name).read_bytes() == content


@pytest.fixture
def as_on_windows(monkeypatch):
    """A file without write permission cannot be removed, even by root."""
    unlink = os.unlink

    def refusing(path, *, dir_fd=None):
        if not os.lstat(path, dir_fd=dir_fd).st_mode & stat.S_IWUSR:
            raise PermissionError(errno.EACCES, "Access is denied", path)
        unlink(path, dir_fd=dir_fd)

    monkeypatch.setattr(os, "unlink", refusing)


def test_read_only_files_outlast_neither_a_failed_build_nor_a_rebuild(tool_of, as_on_windows):
    def clone(tool):
        versions = fill(tool)
        (tool.folder / ".git/index").chmod(0o444)
        return versions

    def fail(tool):
        clone(tool)
        raise UserError("the build failed")

    with pytest.raises(UserError, match="the build failed"):
        tool_of(fail).install()
    tool = tool_of(clone)
    assert not tool.folder.exists()
    tool.install()
    cut(tool.folder / "server.jar")
    tool.install()
    assert (tool.folder / "server.jar").read_bytes() == PROGRAM


def test_a_damaged_package_goes_with_its_read_only_files(tmp_path, as_on_windows):
    (package := tmp_path / "pkgs" / "it-1-0").mkdir(parents=True)
    (package / "licence").touch(0o444)
    (tmp_path / "pkgs" / "it-1-0.lock").touch()
    (users := tmp_path / "pkgs" / "my-own-things").mkdir()
    drop_damaged_packages(package.parent)
    assert users.exists() and not package.exists()


def test_a_receipt_that_is_cut_during_a_run_is_explained(tool_of):
    (tool := tool_of(fill)).install()
    cut(tool.folder / RECEIPT)
    with pytest.raises(UserError, match=r"is damaged\. Run again"):
        tool.versions()


def test_what_tools_add_or_rewrite_is_no_damage(tool_of):
    (tool := tool_of(fill)).install()
    for name in ("new", ".git/index", "trust.jks", "logs/latest.log"):
        (tool.folder / name).write_text("x")
    assert tool.is_installed()


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_cut_file_does_not_come_back_from_the_unpacked_package(tmp_path, is_deleted):
    (tool := conda_tool(tmp_path)).install()
    cut(program := tool.folder / "bin/it")
    cut(tmp_path / "cache/pkgs/it-1-0/bin/it")  # where the file system has no hard links
    if is_deleted:
        shutil.rmtree(tool.folder)
    tool.install()
    assert program.read_bytes() == PROGRAM


@pytest.mark.parametrize("filler", ["tool", "log", "copytree", "write", "conda"])
def test_a_full_disk_is_named_and_no_half_is_left(small_cache, tool_of, tmp_path, filler):
    (tmp_path / "tree").mkdir()
    (tmp_path / "tree/large").write_bytes(large := bytes(1_000_000))

    def running(code):
        command = [sys.executable, "-c", code]
        return lambda tool: run_to_end(command, folder=tool.folder, log=tool.log)

    builders = {
        "tool": running("open('large', 'wb').write(bytes(1_000_000))"),
        "log": running("print('x' * 1_000_000)"),
        "copytree": lambda tool: shutil.copytree(tmp_path / "tree", tool.folder / "tree"),
        "write": lambda tool: (tool.folder / "large").write_bytes(large),
    }
    tool = conda_tool(tmp_path, large) if filler == "conda" else tool_of(builders[filler])
    with pytest.raises(UserError, match="TICKBENCH_CACHE") as raised:
        tool.install()
    assert disk_full(small_cache) in str(raised.value)
    assert not tool.folder.exists()
    if filler == "conda":  # its half-unpacked package lies outside the folder
        subprocess.run(["mount", "-o", "remount,size=8m", small_cache], check=True)
        tool.install()
        assert (tool.folder / "bin/it").read_bytes() == large


def test_a_log_that_loses_only_the_end_of_its_last_line_is_noticed(small_cache):
    command = [sys.executable, "-c", "print('x' * 1_000_000)"]
    child = Child(command, folder=small_cache, log=small_cache / "log")
    with child, pytest.raises(OSError, match="No space"):
        child.exit_code(wait=30)


@pytest.mark.slow
def test_amulets_environment_leaves_no_half_on_a_full_disk(small_cache):
    with pytest.raises(UserError, match=r"is full.*TICKBENCH_CACHE"):
        amulet.install(amulet.PINNED)
    assert not any(each.is_dir() for each in small_cache.iterdir())


@pytest.mark.slow
def test_amulets_environment_is_not_installed_once_a_file_is_cut(monkeypatch):
    monkeypatch.setattr(amulet, "requirements", lambda version: ["--no-index", "pip"])
    assert not amulet.is_installed(amulet.PINNED)
    folder = amulet.install(amulet.PINNED).parents[1]
    assert amulet.is_installed(amulet.PINNED)
    cut(next(folder.rglob("pip/__init__.py")))
    assert not amulet.is_installed(amulet.PINNED)
