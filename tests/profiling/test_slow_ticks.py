"""Slow ticks on made-up recordings, whose causes are known."""

import random

import numpy as np
import pytest

from tickbench.profiling.causes import Causes, stalls_without_ticks
from tickbench.profiling.jfr import parse_folded
from tickbench.profiling.rules import Profiling, with_defaults
from tickbench.profiling.slow_ticks import TickSpans, take_apart
from tickbench.profiling.stalls import Stall, groups_of, sentences_on
from tickbench.statistics.freezes import usual_around

RULES, MAIN, START = with_defaults(Profiling()).rules, "Server thread", 1_800_000_000
TICK = "net.minecraft.server.MinecraftServer.tickServer"
OWNERS = {name.lower(): name for name in ("Steady", "Guilty", "Other", "Guard")}
EVENTS = {"network": "jdk.SocketRead", "disk": "jdk.FileWrite", "waiting": "jdk.ThreadPark"}
EVENTS["lock"] = "jdk.JavaMonitorEnter"


class Life:
    """A server's ticks, with what FoldSamples would print for them."""

    def __init__(self):
        self.now, self.ticks, self.names = START, [], {}
        self.lines, self.samples, self.sites = [], [], 0

    def frames(self, *names):
        for name in (name for name in names if name not in self.names):
            self.names[name] = len(self.names)
            self.lines.append(f"frame\t{name}")
        return " ".join(str(self.names[name]) for name in names)

    def site(self, event, *names, thread=MAIN):
        self.lines.append(f"site\t{event}\tfalse\t{thread}\t{self.frames(*names)}")
        self.sites += 1
        return self.sites - 1

    def span(self, *fields, ms, passes=True):
        ends = (round(1e9 * self.now), round(1e9 * (self.now + ms / 1000)))
        self.lines.append("\t".join(map(str, [*fields, *ends])))
        self.now += ms / 1000 * passes

    def spend(self, cause, ms, *names):
        names = names or ("guilty.Main.tick",)
        if cause in EVENTS:
            self.span("wait", self.site(EVENTS[cause], TICK, *names), ms=ms)
        elif cause in ("gc", "machine"):
            self.span("stop" if cause == "gc" else "silence", ms=ms)
        else:
            if cause == "computing":
                self.samples.append(
                    (self.now + ms / 2000, round(ms / 2), self.frames(TICK, *names))
                )
            self.now += ms / 1000

    def tick(self, more=lambda: None, steady=("computing", 6)):
        start = self.now
        self.spend(*steady, "steady.Main.tick")
        more()
        self.ticks.append((start, self.now))
        self.now = max(self.now + 0.001, start + 0.05)

    def causes(self):
        starts, ends = np.array(self.ticks).T
        ms = 1000 * (ends - starts)
        usual = usual_around(ms)
        slow = np.flatnonzero(ms > usual + np.maximum(usual, 50))
        threads, none = [MAIN] * len(slow), np.empty((0, 2))
        spans = TickSpans((START, self.now), starts, ends, ms, usual, slow, threads, MAIN, none)
        stacks = [
            f"stack\t{count}\tfalse\t{MAIN}\t{frames}\t{np.searchsorted(spans.edges, at)}"
            for at, count, frames in self.samples
        ]
        parts = take_apart(spans, parse_folded([*self.lines, *stacks, "period\t2000000"], MAIN))
        parts.recording.owners = OWNERS
        return Causes(parts, RULES)


def one_slow_tick(more, steady=("computing", 6)):
    life = Life()
    for number in range(90):
        life.tick(lambda n=number: n == 40 and more(life), steady)
    (stall,) = life.causes().stalls()
    return stall


@pytest.mark.parametrize("seed", range(5))
def test_each_planted_cause_is_named_with_its_plugin_and_length(seed):
    chance, life, planted = random.Random(seed), Life(), []
    for _ in range(600):
        cause = chance.choice(["computing", *EVENTS, "gc", "machine", "unknown"])
        ms = chance.uniform(80, 2000) * (chance.random() < 0.05)
        planted += [(cause, ms)] if ms else []
        life.tick(lambda c=cause, ms=ms: ms and life.spend(c, ms))
    stalls = life.causes().stalls()
    assert [stall.cause for stall in stalls] == [cause for cause, _ in planted]
    assert [stall.lost_ms for stall in stalls] == pytest.approx([ms for _, ms in planted], abs=0.1)
    for stall in stalls:
        assert stall.addon == (None if stall.cause in ("gc", "machine", "unknown") else "Guilty")


def test_a_plugin_that_is_slow_in_every_tick_is_not_blamed_for_a_slower_one():
    stall = one_slow_tick(lambda life: life.spend("unknown", 90), steady=("waiting", 70))
    assert (stall.cause, stall.addon) == ("unknown", None)


@pytest.mark.parametrize("stop", ["stop", "silence"])
def test_a_wait_that_a_stop_stretched_is_not_to_blame(stop):
    def more(life):
        life.span(stop, ms=900, passes=False)
        life.spend("network", 910)

    stall = one_slow_tick(more)
    assert (stall.cause, stall.addon) == ("gc" if stop == "stop" else "machine", None)


def test_a_locks_holder_and_the_caller_of_a_collection_are_named():
    def locked(life):
        site = life.site("jdk.FileWrite", "other.Backup.run", thread="backup")
        life.span("holding", site, ms=300, passes=False)
        life.span("lock", "backup", ms=300, passes=False)
        life.spend("lock", 300)

    def collected(life):
        life.span("asked", life.site("", "other.Sweeper.run", thread="x"), ms=300, passes=False)
        life.spend("gc", 300)

    lock, gc = one_slow_tick(locked), one_slow_tick(collected)
    assert (lock.addon, lock.held_by, lock.holding_thread) == ("Guilty", "Other", "backup")
    assert (gc.cause, gc.addon) == ("gc", "Other")


def test_a_mod_that_wraps_the_games_work_is_not_blamed_for_it():
    frames = ("guard.Wrap.around", "net.minecraft.world.entity.ai.Brain.tick")
    stall = one_slow_tick(lambda life: life.spend("computing", 300, *frames))
    assert (stall.cause, stall.addon, stall.work) == ("computing", None, "entities: AI (brain)")


def test_ageing_is_no_slow_tick_and_has_its_plugin():
    life = Life()
    for number in range(3000):
        life.tick(lambda n=number: n > 2100 and life.spend("waiting", 70))
    causes = life.causes()
    assert causes.stalls() == []
    assert causes.growth()[0] == "Guilty"


def test_a_recording_with_no_ticks_gives_its_long_waits_and_pauses():
    life = Life()
    for cause, ms in (("network", 400), ("disk", 20), ("gc", 150)):
        life.spend(cause, ms)
    life.span("wait", life.site("jdk.ThreadPark", "a.MinecraftServer.waitUntilNextTick"), ms=900)
    stalls = stalls_without_ticks(parse_folded(life.lines, MAIN).waits, RULES)
    assert [(stall.cause, round(stall.ms)) for stall in stalls] == [("network", 400), ("gc", 150)]


def test_groups_have_their_period_or_their_trigger():
    backups = [Stall(1500, "disk", at_s=150 * n, addon="Backup") for n in (1, 2, 3, 5, 6)]
    joins = [Stall(200, "network", 5 * n, addon="Stats", is_at_a_join=True) for n in range(9)]
    assert sentences_on(groups_of([*joins, *backups, Stall(70, "unknown", 9)])) == [
        "Backup freezes the server for 1.50 s every 150 s, waiting for the disk.",
        "Stats holds each join for 200 ms, waiting for the network.",
        "Update or remove Backup first. 'kind: addons' can confirm it by leaving it out.",
    ]
    assert "No plugin or mod is to blame" in sentences_on(groups_of([Stall(900, "machine")]))[1]
