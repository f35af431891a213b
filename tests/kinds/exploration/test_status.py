"""A status URL that misbehaves."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tickbench.base.errors import AttemptFailed
from tickbench.servers.status import Reading, StatusPage
from tickbench.trials.memory import source_of


class Page(BaseHTTPRequestHandler):
    def do_GET(self):
        code, body = self.server.answer
        self.send_response(code)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def serving():
    with HTTPServer(("127.0.0.1", 0), Page) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()

        def serve(body, code=200):
            server.answer = code, body
            return f"http://127.0.0.1:{server.server_port}/"

        yield serve
        server.shutdown()


def test_a_missing_field_fails_the_attempt_and_suggests_another(serving, session_of):
    status = {"url": serving(b'{"memory": {"heap_bytes": 1}}'), "heap": "memory.heap_byte"}
    session = session_of({"type": "command", "command": ["unused"], "status": status})
    message = "has no field 'memory.heap_byte'. Did you mean 'memory.heap_bytes'"
    with (
        pytest.raises(AttemptFailed, match=message),
        source_of(session.server).sampling(session) as check,
        session.phase("wait", 30),
    ):
        session.wait(check)
        pytest.fail("the failure should end the wait")


@pytest.mark.parametrize(
    ("body", "code", "message"),
    [
        (b"<html>\xff", 200, "is not JSON: '<html>"),
        (b"[" * 100_000, 200, "is not JSON"),
        (b"{}", 404, "HTTP 404"),
        (b"{}", 302, "HTTP 302"),
        (b" " * (2**20 + 1), 200, "limit of 1 MiB"),
    ],
    ids=["html", "deep", "absent", "redirect", "large"],
)
def test_answers_that_are_no_status(serving, body, code, message):
    with StatusPage(serving(body, code)) as page, pytest.raises(AttemptFailed, match=message):
        page.read()


def test_a_server_error_is_a_missed_sample_and_a_byte_order_mark_is_no_matter(serving):
    with StatusPage(serving(b"Network connection lost.", 500)) as page:
        assert page.read() is None
        serving(b'\xef\xbb\xbf{"heap": 7}\r\n')
        assert page.read().number("heap") == 7


@pytest.mark.parametrize("value", ["12", True, -1, float("nan"), 10**400, [], {}])
def test_a_field_must_be_a_count(value):
    with pytest.raises(AttemptFailed, match="should be a count"):
        Reading("url", {"heap": value}).number("heap")


def test_null_is_no_value_yet_but_a_number_has_no_fields():
    assert Reading("url", {"server": None}).number("server.heap") is None
    with pytest.raises(AttemptFailed, match="has no field"):
        Reading("url", {"server": 3}).number("server.heap")
