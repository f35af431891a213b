"""Waits. Made-up events have 100 ticks, of which each has a second to itself."""

import gzip
from pathlib import Path

import numpy as np
import pytest

from tests.derived import study_of
from tests.in_process import run_jobs
from tests.profiling.profiles import recording_of
from tests.profiling.test_spark import figures, profile
from tests.project import load, quick
from tests.sections import as_markdown
from tests.stand_ins.evidence import START, store_attempt
from tests.stand_ins.plugins import Plugin, write_plugins
from tickbench.analysis.sections.profiles import profile_section
from tickbench.profiling.breakdown import break_down
from tickbench.profiling.findings import findings_of
from tickbench.profiling.frames import frame_of_event
from tickbench.profiling.jfr import Folded, parse_folded
from tickbench.profiling.recording import pooled
from tickbench.profiling.rules import Profiling, with_defaults
from tickbench.profiling.waits import Timeline, Waits, with_waits

SERVER, MAIN, WORKER = "net.minecraft.server.MinecraftServer", "Server thread", "Helper"
PARK = ["java.util.concurrent.locks.LockSupport.parkNanos", "jdk.internal.misc.Unsafe.park"]
TICK = [f"{SERVER}.runServer", f"{SERVER}.tickServer"]
COMPUTE = [*TICK, "my.Pets.follow"]
QUERY = [*TICK, "my.Shop.query", frame_of_event("jdk.SocketRead")]
IDLE = [f"{SERVER}.runServer", f"{SERVER}.waitUntilNextTick", *PARK]
AWAIT = [*TICK, "net.minecraft.server.level.ServerLevel.tick", *PARK]
NO_WORK = ["net.minestom.server.thread.TickThread.run", *PARK]


def spans(start_ms, end_ms, start=0):
    return start + np.arange(100)[:, None] + np.array([start_ms, end_ms]) / 1000


def waits_of(*waits, native=(), start=0):
    """Each is a thread, its frames, and its start and end within every tick, in ms."""
    sites = pooled(recording_of((each[1], 1), thread=each[0]) for each in [*waits, *native])
    rows = [
        (site, *span)
        for site, each in enumerate([*waits, *native])
        for span in spans(*each[2:], start)
    ]
    events, samples = rows[: 100 * len(waits)], [row[:2] for row in rows[100 * len(waits) :]]
    rounds = np.arange(0, 100, 0.02).tolist()
    return Waits(sites=sites, events=events, native=samples, rounds=rounds, sample_seconds=0.002)


def found_in(waits, timeline, samples=200, thread=MAIN, is_team=True):
    computing = recording_of((COMPUTE, samples), thread=thread)
    recording = with_waits(computing, waits, timeline, is_team)
    recording.owners = {"my.Shop": "Shop", "my.Pets": "Pets"}
    return break_down(recording, with_defaults(Profiling()), "")


def shares(*arguments, **keys):
    found = found_in(*arguments, **keys)
    return {name: pytest.approx(found.share(n), abs=0.005) for name, n in found.addons.items()}


def ticks(length_ms, **more):
    return Timeline(**{"ticks": spans(0, length_ms), "tick_seconds": length_ms / 10} | more)


@pytest.mark.parametrize("wait_ms", [1, 5, 70])
@pytest.mark.parametrize("samples", [150, 500])
def test_a_wait_has_its_share_of_the_tick_however_many_beats_the_sampler_skips(wait_ms, samples):
    tick_ms = 10 + wait_ms
    waits = waits_of((MAIN, QUERY, 5, 5 + wait_ms), (MAIN, IDLE, tick_ms, 1000))
    expected = {"Shop": wait_ms / tick_ms, "Pets": 10 / tick_ms}
    assert shares(waits, ticks(tick_ms), samples) == expected


def test_a_recording_without_ticks_goes_by_the_samplers_period():
    waits = waits_of((MAIN, QUERY, 4, 10), (MAIN, IDLE, 10, 1000))
    assert shares(waits, Timeline()) == {"Shop": 0.6, "Pets": 0.4}


def test_a_wait_within_another_counts_once():
    inner = [*TICK, "my.Shop.query", frame_of_event("jdk.JavaMonitorEnter")]
    waits = waits_of((MAIN, inner, 12, 20), (MAIN, QUERY, 10, 40))
    assert shares(waits, ticks(40)) == {"Shop": 0.75, "Pets": 0.25}


def test_a_pause_and_the_time_outside_the_window_are_no_wait():
    timeline = ticks(540, pauses=spans(20, 520), window=(50, 100), tick_seconds=2)
    assert shares(waits_of((MAIN, QUERY, 10, 540)), timeline) == {"Shop": 0.75, "Pets": 0.25}


def test_waiting_for_a_tick_thread_that_computes_is_not_counted_again():
    waits = waits_of((MAIN, AWAIT, 0, 20), (WORKER, NO_WORK, -980, 0))
    found = found_in(waits, ticks(20, window=(0, 99)), thread=WORKER)
    assert (found.busy, found.waits) == (200, {})


def test_the_time_that_minestoms_workers_take_to_wake_is_no_wait():
    dispatcher = [*TICK, "net.minestom.server.thread.ThreadDispatcherImpl.updateAndAwait", *PARK]
    waits = waits_of((MAIN, dispatcher, 0, 20), (WORKER, NO_WORK, -980, 10))
    assert not found_in(waits, ticks(20), thread=WORKER).waits


@pytest.mark.parametrize("main_waits_from", [0, 1])
def test_a_workers_wait_is_its_own_and_counts_once(main_waits_from):
    waits = waits_of(
        (MAIN, AWAIT, main_waits_from, 40),
        (MAIN, IDLE, 40, 1000),
        *((WORKER + n, QUERY, 0, 30) for n in ("", "2")),
        *((WORKER + n, NO_WORK, 40, 1000) for n in ("", "2")),
    )
    found = found_in(waits, ticks(40), thread=WORKER)
    assert found.share(found.addons["Shop"]) == pytest.approx(0.75, abs=0.03)
    assert {wait.addon for wait in found.waits} == {"Shop"}


def test_regions_wait_each_for_itself():
    waits = waits_of((MAIN, QUERY, 5, 20), (WORKER, QUERY, 5, 20))
    assert shares(waits, ticks(20, tick_seconds=4), is_team=False) == {"Shop": 0.75, "Pets": 0.25}


def test_an_unknown_loop_is_idle_by_the_ticks():
    loop = ["org.other.Main.main", "org.other.Loop.run"]
    waits = waits_of(
        (MAIN, [*loop, "my.Shop.query", *PARK], 10, 40), (MAIN, [*loop, *PARK], 40, 1000)
    )
    assert shares(waits, ticks(40)) == {"Shop": 0.75, "Pets": 0.25}


def test_a_short_task_between_ticks_may_wait():
    task = [*IDLE[:2], f"{SERVER}.pollTask", "my.Shop.onMove", *PARK]
    waits = waits_of((MAIN, task, 20, 20.5), (MAIN, IDLE, 21, 1000))
    assert shares(waits, ticks(4.5, tick_seconds=0.5)) == {"Shop": 0.1, "Pets": 0.9}


def test_native_code_counts_unless_an_event_covers_it():
    sqlite = [*TICK, "my.Shop.save", "org.sqlite.core.NativeDB.step"]
    native = [(MAIN, sqlite, 10, 30), (MAIN, [*QUERY[:-1], "sun.nio.ch.Net.poll"], 35, 55)]
    waits = waits_of((MAIN, QUERY, 30, 40), native=native)
    assert shares(waits, ticks(40)) == {"Shop": 0.75, "Pets": 0.25}


def test_the_finding_names_the_plugin_the_frame_and_the_cause():
    found = found_in(waits_of((MAIN, QUERY, 10, 40)), ticks(40))
    assert findings_of(found, None)[0] == "Shop takes 75.0% of the busy time, and 75.0% waiting."
    assert "75.0% for the network in Shop.query (Shop)." in " ".join(findings_of(found, None))
    assert found.methods.most_common(1)[0][0] == "my.Shop.query (waiting for the network)"


def test_only_the_tick_threads_waits_are_kept():
    lines = ["frame\ta.Http.get", "frame\tmy.Shop.query"]
    lines += ["site\tjdk.SocketRead\tfalse\tdb.example:3306\t 0", "wait\t0\t1000\t2000"]
    lines += [f"site\tjdk.SocketRead\tfalse\t{MAIN}\t 1", "wait\t1\t1000000000\t3000000000"]
    waits = parse_folded(lines, MAIN).waits
    assert (waits.events, waits.sites.names) == ([(0, 1, 3)], QUERY[-2:])
    assert "example" not in waits.model_dump_json()


def test_a_run_of_short_parks_is_stored_as_one_wait():
    lines = ["frame\ta.Loop.run", f"site\tjdk.ThreadPark\tfalse\t{MAIN}\t 0"]
    lines += [f"wait\t0\t{start}\t{start + 150_000}" for start in (0, 155_000, 310_000, 900_000)]
    assert parse_folded(lines, MAIN).waits.events == [(0, 0, 0.00046), (0, 0.0009, 0.00105)]


def spark_figures(*stacks):
    def tree(frames, ms):
        return (frames[0], 0, [tree(frames[1:], ms)]) if frames[1:] else (frames[0], ms, [])

    return figures(profile({MAIN: [tree(*each) for each in stacks]}))


@pytest.mark.parametrize(
    ("loop", "tick", "queue", "level"),
    [
        (
            "method_1",
            "method_2",
            "net.minecraft.class_3.method_4",
            "net.minecraft.class_5.method_6",
        ),
        ("m_1_", "m_2_", "net.minecraft.util.Loop.m_3_", "net.minecraft.world.Level.m_4_"),
        ("w", "a", "bph.b", "aqu.a"),
        (
            "waitUntilNextTick",
            "tickServer",
            "net.minecraft.Loop.waitForTasks",
            "net.minecraft.L.x1",
        ),
    ],
)
@pytest.mark.parametrize(
    "wait", [[*PARK, "libc.so.6.syscall"], ["java.lang.Thread.sleep0"], ["java.lang.Object.wait"]]
)
def test_in_sparks_files_only_the_wait_between_ticks_is_idle(loop, tick, queue, level, wait):
    found = spark_figures(
        (["java.lang.Thread.run", f"{SERVER}.{loop}", queue, *wait], 100),
        ([f"{SERVER}.{tick}", level, "my.Pets.scan", level, queue, *wait], 600),
        ([f"{SERVER}.{tick}", level, queue, *wait], 200),
    )
    assert (found["idle_ms"], found["addons"]) == (100, {"Pets": 600})
    assert "Pets takes 75.0% of the busy time, and 75.0% waiting." in found["findings"]
    assert (found["waits"][0]["frame"], found["waits"][0]["samples"]) == ("my.Pets.scan", 150)


def test_a_plugin_that_wraps_the_tick_is_not_blamed_for_the_games_wait():
    stack = [*TICK, "my.Guard.wrap", "net.minecraft.Entity.tick", "net.minecraft.L.getChunk", *PARK]
    findings = " ".join(spark_figures((stack, 100))["findings"])
    assert "Guard" not in findings
    assert "100.0% for another thread in L.getChunk (net.minecraft)." in findings


@pytest.mark.parametrize(
    ("frames", "kind"),
    [
        (["native.GC_active", "libjvm.so.Unsafe_Park", "libc.so.6.syscall"], "GC"),
        ([*COMPUTE, "libjvm.so.ZPageAllocator::alloc_page_stall"], "GC"),
        ([*COMPUTE, "libjvm.so.G1CollectedHeap::do_collection_pause"], "GC"),
        ([*TICK, "a.ServerFunctionManager.tick", "a.Entity.move"], "data pack functions"),
        (["a.ServerLevel.tickTime", "a.timers.FunctionTagCallback.handle"], "data pack functions"),
    ],
)
def test_kinds_of_their_own(frames, kind):
    found = spark_figures((frames, 400))
    assert found["kinds"] == {kind: 100}
    assert "Waiting" not in " ".join(found["findings"])


@pytest.mark.parametrize("source", [None, "bean"])
def test_a_trials_stored_waits_reach_the_summary(plan_of, monkeypatch, source):
    server = {"type": "minestom", "tick_source": source}
    plan = plan_of({"servers": {"s": server}, "experiments": [load("e", ["s"], profile=True)]})
    thread = "Ms-TickScheduler"
    for trial in plan.trials.values():
        folder = store_attempt(trial, 40)
        (folder / "trace.jfr").touch()
        waits = waits_of((thread, QUERY, 0, 1000), start=START - 50)
        # Each second has 20 ticks of 40 ms, and three quarters of that is the wait.
        waits.events = [(site, start, start + 0.6) for site, start, _ in waits.events]
        (folder / "waits.json.gz").write_bytes(gzip.compress(waits.model_dump_json().encode()))
    samples = recording_of((COMPUTE, 200), thread=thread)
    monkeypatch.setattr("tickbench.servers.recordings.check_whole", lambda file: None)
    folded = Folded(samples, [0] * len(samples.stacks), Waits())
    monkeypatch.setattr("tickbench.servers.recordings.fold", lambda *_: folded)
    (finding,) = as_markdown(profile_section(study_of(plan), plan.profiling)).findings
    assert "75.0% for the network in Shop.query" in finding

    for file in Path("results").rglob("stacks.json"):
        file.unlink()
        file.with_name("waits.json.gz").write_bytes(b"\x1f\x8b")
    (reason, *_) = as_markdown(profile_section(study_of(plan), plan.profiling)).not_run
    assert "waits.json.gz is cut short or damaged" in reason


@pytest.mark.slow
def test_a_real_plugins_wait_is_named_and_its_host_and_path_are_not_stored(project, tmp_path):
    folder = write_plugins(tmp_path / "smp", {"Shop": Plugin("Waiter", 40_000)})
    server = quick(plugins=[str(folder / "plugins/Shop-1.0.jar")], sandbox=False)
    size = {"client": "light", "warmup_ticks": 20, "window_seconds": 3}
    project.configure(load("e", ["s"], profile=True, **size), servers={"s": server})
    run_jobs(project)
    rows = {row["name"]: row for row in project.table("profiles")}
    assert 35 < float(rows["shop.Main.tick for the network"]["ms_per_tick"]) < 60
    assert "for the network in Main.tick (Shop)" in project.summary
    for file in filter(Path.is_file, (project.folder / "results/trials").rglob("*")):
        content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        assert b"private-" not in content, file
