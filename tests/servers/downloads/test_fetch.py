import errno
import hashlib
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from tests.stand_ins.archives import jar
from tickbench.base.errors import UserError
from tickbench.servers.downloads import web
from tickbench.servers.downloads.fetch import fetch
from tickbench.servers.downloads.requests import Artifact, UrlRequest

CONTENT = jar("x" * 50_000)
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def artifact(stand_in):
    return UrlRequest(url=stand_in.add_file(CONTENT), sha256=SHA256).artifact


def kept(cache):
    return [file.name for file in cache.rglob("*") if file.is_file() and file.suffix != ".lock"]


def test_file_is_downloaded_once_with_progress(artifact, apis, stand_in, cache, capsys):
    with ThreadPoolExecutor(3) as pool:
        (file,) = set(pool.map(lambda _: fetch(artifact, apis), range(3)))
    assert fetch(artifact, apis).read_bytes() == CONTENT
    assert file.is_relative_to(cache)
    (request,) = stand_in.requests
    assert request.user_agent.startswith("tickbench/")
    assert request.user_agent.endswith(f" ({apis.contact})")
    output = capsys.readouterr()
    assert "Downloading file.jar" in output.err
    assert "50.1/50.1 kB" in output.err
    assert output.out == ""


def test_damaged_copy_is_replaced(artifact, apis):
    fetch(artifact, apis).write_bytes(b"damaged")
    assert fetch(artifact, apis).read_bytes() == CONTENT


def test_files_of_one_name_stay_apart(apis, stand_in):
    contents = [jar("a"), jar("b")]
    urls = map(stand_in.add_file, contents)
    files = [fetch(Artifact(url=url, file_name="a.jar", version="1"), apis) for url in urls]
    assert [file.read_bytes() for file in files] == contents


def test_redirect_is_followed(artifact, apis, stand_in):
    location = stand_in.add_file(CONTENT, "moved.jar")
    stand_in.inject("file.jar", status=302, headers={"Location": location})
    assert fetch(artifact, apis).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ({"status": 503}, [1, 2]),
        ({"cut": True}, [1, 2]),
        ({"hang_up": True}, [1, 2]),
        ({"status": 429, "headers": {"Retry-After": "soon"}}, [1, 2]),
        ({"status": 429, "headers": {"Retry-After": 7}}, [7, 7]),
        ({"status": 429, "headers": {"X-Ratelimit-Remaining": 0, "X-Ratelimit-Reset": 8}}, [9, 9]),
    ],
)
def test_passing_fault_is_retried(artifact, apis, stand_in, waits, fault, expected):
    stand_in.inject("file.jar", times=2, **fault)
    assert fetch(artifact, apis).read_bytes() == CONTENT
    assert waits == expected


def test_retry_after_may_be_a_date(artifact, apis, stand_in, waits):
    date = formatdate(time.time() + 60, usegmt=True)
    stand_in.inject("file.jar", times=1, status=429, headers={"Retry-After": date})
    fetch(artifact, apis)
    assert waits == [pytest.approx(60, abs=5)]


@pytest.mark.parametrize(
    ("fault", "message", "attempts"),
    [
        ({"corrupt": True}, f"wrong checksum: expected sha256:{SHA256}, but saw sha256:", 1),
        ({"cut": True}, f"cut after {len(CONTENT) // 2} of {len(CONTENT)} bytes", 5),
        ({"status": 404}, "404 Not Found.*lock file", 1),
        ({"status": 403}, "403 Forbidden.*`contact`", 1),
        ({"status": 429}, "429 Too Many Requests. Gave up after 5 attempts", 5),
        ({"status": 429, "headers": {"Retry-After": 3600}}, "429.*a wait of 3600 s", 1),
    ],
)
def test_lasting_fault_is_named(artifact, apis, stand_in, cache, waits, fault, message, attempts):
    stand_in.inject("file.jar", **fault)
    with pytest.raises(UserError, match=message):
        fetch(artifact, apis)
    assert len(stand_in.requests) == attempts
    assert waits == [1, 2, 4, 8][: attempts - 1]
    assert kept(cache) == []


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"body": b"<html>Log in"}, "expected a zip file, but saw one that starts b'<html>"),
        ({"cut": True}, "cut after"),
        ({"cut": True, "no_length": True}, "not a whole jar"),
    ],
)
def test_file_without_checksum_is_checked(artifact, apis, stand_in, cache, fault, message):
    stand_in.inject("file.jar", **fault)
    with pytest.raises(UserError, match=message):
        fetch(artifact.model_copy(update={"checksum": None}), apis)
    assert kept(cache) == []


def test_silent_host(artifact, apis, stand_in, monkeypatch):
    monkeypatch.setattr(web, "SILENCE_S", 0.05)
    monkeypatch.setattr(web, "ATTEMPTS", 1)
    stand_in.inject("file.jar", stall=True)
    with pytest.raises(UserError, match="sent nothing for"):
        fetch(artifact, apis)


def test_unreachable_host_is_named_without_secrets(apis, capsys):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{closed.getsockname()[1]}"
        request = UrlRequest(url=f"http://me:secret@{host}/a.jar?token=secret", sha256=SHA256)
        with pytest.raises(UserError, match=f"{host}/a.jar: the host cannot be reached") as caught:
            fetch(request.artifact, apis)
    assert "secret" not in str(caught.value) + capsys.readouterr().err + request.key


def test_full_disk(artifact, apis, cache, monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", refuse)
    with pytest.raises(UserError, match=r"the disk is full.*TICKBENCH_CACHE"):
        fetch(artifact, apis)
    assert kept(cache) == []


def test_next_fetch_clears_what_a_kill_left(artifact, apis, stand_in, cache):
    fetch(artifact, apis)
    stand_in.inject("slow.jar", stall=True)
    code = (
        "import sys; from tickbench.servers.downloads.fetch import Apis, Artifact, fetch;"
        "fetch(Artifact(url=sys.argv[1], file_name='slow.jar', version='1'),"
        " Apis.model_validate_json(sys.argv[2]))"
    )
    url = stand_in.add_file(CONTENT, "slow.jar")
    with subprocess.Popen([sys.executable, "-c", code, url, apis.model_dump_json()]) as job:
        while job.poll() is None and len(kept(cache)) == 1:
            time.sleep(0.01)
        job.kill()
    assert sorted(kept(cache)) == ["download.part", "file.jar"]
    fetch(artifact, apis)
    assert kept(cache) == ["file.jar"]
