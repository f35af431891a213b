"""`tickbench profile` on what admins have: logs, crash reports, GC logs and links."""

import gzip
import http.server
import json
import random
import threading
import tracemalloc
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.profiling.test_spark import profile as spark_profile
from tickbench.base.errors import UserError
from tickbench.cli import make_app
from tickbench.profiling.logs import read_log
from tickbench.profiling.traces import frame_in


def dump(clock, seconds, *frames, state="RUNNABLE"):
    lines = [f"The server has not responded for {seconds} seconds! Creating thread dump"]
    lines += ["Current Thread: Server thread", f"\tPID: 9 | State: {state}", "\tStack:"]
    lines += [*(f"\t\t{frame}" for frame in frames), "-" * 30]
    return "".join(f"[{clock} ERROR]: {line}\n" for line in lines)


QUERY = (
    "java.base@21.0.2/sun.nio.ch.Net.poll(Native Method)",
    "com.mysql.cj.NativeSession.execSQL(NativeSession.java:655)",
    "Town Bank-2.4.1-SNAPSHOT.jar//org.example.bank.Ledger.flush(Ledger.java:40)",
    "net.minecraft.server.MinecraftServer.tickServer(MinecraftServer.java:1400)",
)
LOG = (
    "[23:59:01 INFO]: <ann> the server has not responded for ages\n"
    + dump("23:59:55", 10, *QUERY)
    + dump("00:00:00", 15, *QUERY)
    + "[00:00:03 WARN]: Can't keep up! Is the server overloaded? Running 18120ms or 362 ticks\n"
    + "[02:10:00 WARN]: Can't keep up! Is the server overloaded? Running 2500ms or 50 ticks\n"
    + dump("03:00:00", 10, *QUERY[2:], state="BLOCKED")
    + "[04:30:00 ERROR]: Could not pass event\njava.lang.OutOfMemoryError: Java heap space\n"
    + "\tat org.example.maps.Tiles.draw(Tiles.java:9) ~[WebMap-3.1.jar:?]\n"
)


def said(content, name="latest.log", *options):
    if content is not None:
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    app = make_app(["profile"])
    return CliRunner().invoke(app, ["profile", name, *options], catch_exceptions=False).output


def stalls_in(content, name="latest.log"):
    stalls = json.loads(said(content, name, "--json"))["stalls"]
    return [(each["at"], each["ms"], each["cause"], each["addon"]) for each in stalls]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (LOG, "latest.log"),
        ("\ufeff" + LOG.replace("\n", "\r\n"), "message.txt"),
        (gzip.compress(LOG.encode()), "2026-12-30-1.log.gz"),
        (b"\ncaf\xe9\n" + LOG.encode(), "pasted"),
    ],
    ids=["plain", "windows", "gzip", "nameless"],
)
def test_dumps_of_one_stall_are_joined_however_the_log_is_saved(content, name):
    assert stalls_in(content, name) == [
        ("23:59:55", 18120, "network", "Town Bank"),
        ("02:10:00", 2500, "unknown", None),
        ("03:00:00", 10_000, "lock", "Town Bank"),
    ]
    text = said(content, name)
    assert "Town Bank froze the server for 18.1 s at 23:59:55, waiting for the network." in text
    assert "ran out of memory at 04:30:00 (Java heap space). WebMap was allocating" in text


@pytest.mark.parametrize(
    ("line", "addon"),
    [
        ("\tat TRANSFORMER/pipes@1.2/org.example.pipes.Pipe.tick(Pipe.java:1)", "pipes"),
        (
            "\tat a.pipes.Pipe.tick(Pipe.java:1) ~[pipes-forge-1.20.1-4.jar%23310!/:4] {re:x}",
            "pipes",
        ),
        ("\tat knot//org.example.pipes.core.Pipe.tick(Pipe.java:1)", "org.example.pipes"),
        ("\tat knot//net.minecraft.class_1297.handler$zb000$pipes$on(class_1297.java:5)", "pipes"),
        ("\tat TRANSFORMER/minecraft@1.21.1/net.minecraft.Util.run(Util.java:1)", None),
        ("\tat net.minecraft.X.y(X.java:1) ~[paper-1.21.4.jar:1.21.4-232]", None),
        ("\tat a.b.C$$Lambda/0x00007f12.run(Unknown Source)", None),
    ],
)
def test_each_loader_names_its_mod_in_its_own_way(line, addon):
    assert frame_in(line).addon == addon


def test_a_crash_report_whose_first_stack_is_the_watchdogs_own():
    report = (
        "Time: 2026-01-02 03:04:05\n\njava.lang.Error: ServerHangWatchdog detected that a single "
        "server tick took 60,00 seconds (should be max 0.05)\n"
        "\tat net.minecraft.server.dedicated.ServerHangWatchdog.run(SourceFile:39)\n\n"
        '"Idle" Id=1 WAITING\n\tat x.idle.Pool.take(Pool.java:1)\n\n"Server thread" Id=2 RUNNABLE\n'
        "\tat TRANSFORMER/pipes@1/x.pipes.Net.scan(Net.java:1)\n\t-  locked x.Y@1\n"
    )
    assert stalls_in(report, "crash.txt") == [("2026-01-02 03:04:05", 60_000, "computing", "pipes")]


def test_gc_logs_of_new_and_old_java():
    new = "[{}s][info][gc] GC(1) Pause Full (G1 Compaction Pause) 900M->800M(1024M) {}ms\n"
    old = "12.5: [Full GC (Ergonomics) [PSYoungGen: 1K->0K(9K)] 5K->2K(9K), 1.2500 secs] [Times]\n"
    assert stalls_in(old, "gc.log") == [("12.5 s after the start", 1250, "gc", None)]
    regular = "".join(new.format(f"{60 * n}.000", "800.5") for n in range(1, 6))
    assert "The JVM freezes the server for 800 ms every 60.0 s" in said(regular, "gc.log")
    assert "of 1 pause, the longest took 4.20 ms" in said(new.format("1.0", "4.2"), "gc.log")


def test_a_file_with_nothing_in_it_says_what_to_record():
    for content in ("", "[10:00:00 INFO]: Done\n"):
        assert "--only-ticks-over" in said(content)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (LOG.encode("utf-16"), "a.log", "UTF-16"),
        (gzip.compress(LOG.encode())[:-20], "a.log.gz", "cut"),
    ],
    ids=["utf-16", "cut"],
)
def test_an_unreadable_log_is_explained(content, name, message):
    with pytest.raises(UserError, match=message):
        said(content, name)


def test_mangled_logs_give_no_error():
    chance = random.Random(1)
    for _ in range(100):
        lines = chance.choices(LOG.splitlines(), k=40)
        text = "\n".join(line[chance.choice([0, 0, 9]) : chance.randint(20, 200)] for line in lines)
        Path("a.log").write_text(text, encoding="utf-8")
        assert all(stall.ms > 0 for stall in read_log(Path("a.log"), []).stalls)


def test_memory_does_not_grow_with_the_log():
    Path("a.log").write_text("x" * 20_000_000 + LOG + "[10:00:00 INFO]: chat\n" * 20_000)
    tracemalloc.start()
    stalls = read_log(Path("a.log"), []).stalls
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(stalls) == 3 and peak < 5_000_000


def test_a_real_dump_of_folia(shared):
    (stall,) = json.loads(said(None, str(shared / "study/console/folia_watchdog.log"), "--json"))[
        "stalls"
    ]
    assert (round(stall["ms"]), stall["cause"], stall["work"]) == (5865, "computing", "POI search")


def test_a_link_is_fetched_from_sparks_service(monkeypatch, tmp_path):
    content = spark_profile()

    class Service(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path == "/Ab3" else 404)
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("TICKBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Service) as service:
        threading.Thread(target=service.serve_forever, args=[0.01], daemon=True).start()
        Path("c.yaml").write_text(f"apis: {{spark: 'http://127.0.0.1:{service.server_port}'}}")
        config = ("--configfile", "c.yaml")
        fetched = said(None, "https://spark.lucko.me/Ab3?hl=2", *config)
        with pytest.raises(UserError, match="no profile 'gone'"):
            said(None, "https://spark.lucko.me/gone", *config)
        with pytest.raises(UserError, match="Only a link such as"):
            said(None, f"http://127.0.0.1:{service.server_port}/Ab3", *config)
        service.shutdown()
    assert fetched == said(content, "saved.sparkprofile")
