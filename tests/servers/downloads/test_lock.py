import errno
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import ValidationError

from tickbench.base.errors import UserError
from tickbench.servers.downloads.lock import Lock
from tickbench.servers.downloads.requests import (
    Apis,
    Artifact,
    ModrinthRequest,
    ServerRequest,
    UrlRequest,
)

SHA256 = "ab" * 32


def server(api="fill", minecraft="26.1.2", build="latest"):
    return ServerRequest(api=api, project="paper", minecraft=minecraft, build=build)


def mod(version="latest", minecraft="26.1.2"):
    return ModrinthRequest(project="mod", version=version, loader="paper", minecraft=minecraft)


@pytest.fixture
def paper(stand_in):
    stand_in.add_server("fill", "paper", "26.1.2", "74", b"74")
    return server()


def test_latest_is_resolved_once(lock, apis, stand_in, paper):
    assert lock.get(paper) is None
    first = lock.resolve(paper, apis)
    stand_in.add_server("fill", "paper", "26.1.2", "75", b"75")
    stand_in.requests.clear()
    assert Lock(lock.path).resolve(paper, apis) == first
    assert stand_in.requests == []
    assert json.loads(lock.path.read_bytes())["format"] == 1


def test_file_saved_on_windows_is_read(lock, apis, paper):
    artifact = lock.resolve(paper, apis)
    lock.path.write_text(lock.path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert lock.get(paper) == artifact


def test_jobs_keep_each_others_entries(lock, apis, stand_in):
    for number in "1234":
        stand_in.add_mod("mod", number, "paper", "26.1.2", b"")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: Lock(lock.path).resolve(mod(number), apis), "1234"))
    assert [lock.get(mod(number)).version for number in "1234"] == list("1234")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is damaged"),
        (b"\x80\x81", "is damaged"),
        (b"[]", "is damaged"),
        (b'{"format": 1, "artifacts": {"a": {}}}', "damaged.*artifacts.a.url"),
        (b'{"format": 2}', "has format 2.*Upgrade"),
    ],
)
def test_unreadable_file_is_left_alone(lock, apis, paper, content, message):
    lock.path.parent.mkdir()
    lock.path.write_bytes(content)
    with pytest.raises(UserError, match=message):
        lock.resolve(paper, apis)
    assert lock.path.read_bytes() == content


def test_full_disk(lock, apis, paper, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("tickbench.base.paths.write_atomically", refuse)
    with pytest.raises(UserError, match=r"lock\.json: the disk is full"):
        lock.resolve(paper, apis)


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("a%2Bb.jar?x=1", "a+b.jar"),
        ("download", "download-abababababab.jar"),
        ("a%5Cb.jar", "download-abababababab.jar"),
    ],
)
def test_address_needs_no_entry(lock, apis, stand_in, path, name):
    request = UrlRequest(url=f"{stand_in.url}/{path}", sha256=SHA256.upper())
    artifact = lock.resolve(request, apis)
    assert (artifact.file_name, artifact.checksum) == (name, f"sha256:{SHA256}")
    assert lock.get(request) == artifact
    assert not lock.path.exists()


@pytest.mark.parametrize(
    ("wanted", "key", "is_pinned"),
    [
        (server(build="74"), "fill/paper/26.1.2/74", True),
        (server(), "fill/paper/26.1.2/latest", False),
        (server("mojang"), "mojang/paper/26.1.2", True),
        (server("mojang", "latest"), "mojang/paper/latest", False),
        (server("fabric", build="1/latest"), "fabric/paper/26.1.2/1/latest", False),
        (mod("1.5"), "modrinth/mod/paper/26.1.2/1.5", True),
        (mod(), "modrinth/mod/paper/26.1.2/latest", False),
        (mod("1.5", "latest"), "modrinth/mod/paper/latest/1.5", False),
    ],
)
def test_keys_and_pinning(wanted, key, is_pinned):
    assert (wanted.key, wanted.is_pinned) == (key, is_pinned)


@pytest.mark.parametrize("url", ["file:///a.jar", "a.jar", "http://", "http://127.0.0.1:x/"])
def test_only_web_addresses(url):
    with pytest.raises(ValidationError, match="url"):
        UrlRequest(url=url, sha256=SHA256)


@pytest.mark.parametrize("name", ["", "..", "a/b.jar", "a\\b.jar", "c:a.jar", "NUL.jar", "a.jar."])
def test_only_plain_file_names(name):
    with pytest.raises(ValidationError, match="plain file name"):
        Artifact(url="http://127.0.0.1/", file_name=name, version="1")


def test_contact_must_fit_a_header():
    with pytest.raises(ValidationError, match="ASCII"):
        Apis(contact="me\nyou")


def test_dry_run_loads_no_network_library():
    code = (
        "import sys, tickbench.servers.downloads.lock; print({'httpx', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
