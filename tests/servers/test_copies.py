"""A copy that is used again is as good as a fresh one, whatever the last server did to it."""

import os
import random
import shutil
import sys
import time
from pathlib import Path

import pytest

from tests.stand_ins.addons import write_files
from tickbench.base.errors import AttemptFailed
from tickbench.servers.copies import KEPT_COPIES, Copies
from tickbench.servers.originals import Original

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
FILES = {f"{folder}/{name}": folder + name for folder in ("a", "a/in", "b") for name in "xyz"}


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files("smp", FILES)
    write_files("outside", FILES)


def copy(original="smp", target="work", copies=None):
    copies, source = copies or Copies(are_kept=True), Original(Path(original).resolve())
    copies.make(source, source.digest, Path(target))
    return copies


def everything_in(folder):
    return {
        path.relative_to(folder): (path.lstat().st_mode, path.is_file() and path.read_bytes())
        for path in Path(folder).rglob("*")
    }


def rewrite_unseen(file):
    before = file.stat()
    file.write_text("!" * before.st_size)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def link_out(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    path.symlink_to(Path("outside", *path.parts[1:]).resolve())


MISCHIEF = [
    lambda file: file.write_text("new"),
    rewrite_unseen,
    Path.unlink,
    link_out,
    lambda file: link_out(file.parent),
    lambda file: file.chmod(0o400),
    lambda file: file.parent.chmod(0o500),
    lambda file: file.with_name("more").write_text("more"),
    lambda file: (file.unlink(), file.mkdir(), (file / "deep").touch()),
    lambda file: (shutil.rmtree(file.parent), file.parent.touch()),
]


@pytest.mark.parametrize("seed", range(len(MISCHIEF)))
def test_whatever_a_server_does_is_undone_and_no_link_is_followed(seed):
    outside, copies = everything_in("outside"), copy()
    fresh = everything_in("work")
    time.sleep(0.02)  # a file's clock moves in steps, and no server starts sooner
    MISCHIEF[seed](Path("work", random.Random(seed).choice([*FILES])))
    copies.put_aside()
    assert not Path("work").exists()
    copy()
    assert everything_in("work") == fresh == everything_in("smp")
    assert everything_in("outside") == outside


def test_only_what_changed_is_copied_again():
    copies = copy()
    Path("work/a/x").write_text("new")
    with Path("work/b/y").open() as untouched:
        copies.put_aside()
        copy()
        assert os.path.samestat(os.fstat(untouched.fileno()), Path("work/b/y").stat())
    assert not [*KEPT_COPIES.iterdir()]


def test_a_link_in_place_of_the_worlds_parent_moves_nothing_of_the_users():
    copies = copy("smp/a/in", "work/a/in")
    link_out(Path("work/a"))
    copies.put_aside()
    assert everything_in("outside") == everything_in("smp")


def test_an_original_that_changes_between_trials_is_still_noticed():
    original, copies = Original(Path("smp").resolve()), copy()
    planned = original.digest
    copies.put_aside()
    Path("smp/a/x").write_text("edited")
    with pytest.raises(AttemptFailed, match="has changed since this run started"):
        Copies(are_kept=True).make(original.read_again(), planned, Path("work"))
