import json
import random
from collections import defaultdict
from xml.etree import ElementTree

import pytest

from tests.profiling.game import BRAIN, MOB, STACKS, WORLD, frames_in
from tests.profiling.profiles import recording_of
from tickbench.base.errors import UserError
from tickbench.planning.servers import read_types
from tickbench.planning.sources import Sources
from tickbench.profiling.breakdown import break_down
from tickbench.profiling.flame import flame_graph
from tickbench.profiling.frames import frames_matching
from tickbench.profiling.recording import pooled
from tickbench.profiling.rules import Profiling, with_defaults

DEFAULTS = with_defaults(Profiling())
POI = "entities: AI (brain) / POI search"
HOST = ["net.minestom.server.thread.TickThread.run", "tickbench.host.mobs.Mob.tick"]
THINK = [*HOST, "tickbench.host.mobs.Villager.think"]
SVG = "{http://www.w3.org/2000/svg}"


def category_of(frames, profiling=DEFAULTS):
    found = break_down(recording_of((frames, 2), (WORLD, 1)), profiling, "")
    return str(found.categories.most_common(1)[0][0])


def test_a_real_watchdog_stack_is_a_poi_search(shared):
    frames = frames_in(shared / "study/console/folia_watchdog.log")
    assert len(frames) == 34
    assert category_of(frames) == POI


def test_the_studys_shares_give_its_bounds(shared):
    published = json.loads((shared / "study/published.json").read_bytes())
    counted = defaultdict(list)
    for row in published["jfr_shares"]:
        samples = round(row["share_pct"] * 10)
        if row["category"] == "entities: AI (brain)":  # it must count whole, with its parts
            counted[row["recording"]].append((STACKS[POI], 336))
            samples -= 336
        counted[row["recording"]].append((STACKS[row["category"]], samples))
    bounds = []
    for row in published["jfr_recordings"]:
        found = break_down(recording_of(*counted[row["recording"]]), DEFAULTS, "")
        bounds.append(round(found.amdahl_bound, 2))
        assert bounds[-1] == row["amdahl_bound"]
        assert round(found.amdahl_bound_mobs, 1) == 1.1
    assert (min(bounds), max(bounds)) == (1.44, 1.52)


@pytest.mark.parametrize(
    ("frames", "category"),
    [
        *((frames, name) for name, frames in STACKS.items() if name != "other world"),
        ([*THINK, "tickbench.host.mobs.WorkstationSearch.scan"], POI),
        ([*HOST, "tickbench.patches.EmptySearchMemo.forget"], POI),
        ([*THINK, "tickbench.host.mobs.Walk.findPath"], "entities: pathfinding"),
        (["io.multipaper.ShreddedPaperEntityTicker.tickEntity"], "entities: other"),
        (
            [*WORLD, "net.minecraft.world.entity.ai.village.poi.PoiManager.tick"],
            "world tick: other",
        ),
        ([*WORLD, "net.minecraft.LightningBolt.raidTimer"], "world tick: other"),
        (["a.ServerGamePacketListenerImpl.handleMovePlayer", "a.Entity.move"], "network"),
        (["a.MinecraftServer.waitUntilNextTick", "a.MinecraftServer.doRunTask"], "server: other"),
        (["a.MinecraftServer.waitUntilNextTick"], "idle"),
        ([], "unclassified"),
    ],
)
def test_kinds_of_work(frames, category):
    assert category_of(frames) == category


def test_patterns_match_whole_words():
    names = [
        "a.Brain.tick",
        "a.Brain.tickSensors",
        "a.NoBrain.tick",
        "a.Brain$1.run",
        "a.BrainXtick",
    ]
    assert frames_matching(["Brain.tick"], names) == {0}
    assert frames_matching(["Brain.tick*"], names) == {0, 1}
    assert frames_matching(["*Brain"], names) == {0, 1, 2, 3}


def test_idle_samples_are_in_no_share_and_recursion_counts_once():
    idle = ["a.MinecraftServer.waitUntilNextTick"]
    found = break_down(recording_of((BRAIN + BRAIN, 6), (WORLD, 4), (idle, 90)), DEFAULTS, "")
    assert (found.samples, found.busy, found.named_frames) == (100, 10, {"Brain.tick": 6})
    assert found.amdahl_bound == pytest.approx(10 / 6)
    with pytest.raises(UserError, match="idle in every sample"):
        break_down(recording_of((idle, 5)), DEFAULTS, "")


def test_a_users_rules_come_first(plan_of):
    rule = {"kind": "plugins", "part": "pets", "frames": ["com.example"], "within": ["aiStep"]}
    own = with_defaults(plan_of({"profiling": {"rules": [rule]}}).profiling)
    assert category_of([*BRAIN, "com.example.Pets.follow"], own) == "plugins / pets"
    assert category_of([*WORLD, "com.example.Pets.follow"], own) == "world tick: other"


@pytest.mark.parametrize("frames", [[], ["*"], [" "], ["a*b*c*d*e"]])
def test_a_bad_rule_is_refused_with_its_place(plan_of, frames):
    with pytest.raises(UserError, match=r"my.yaml:\d+: profiling.rules\[0\].frames"):
        plan_of({"profiling": {"rules": [{"kind": "mine", "frames": frames}]}})


def test_tick_threads_by_type():
    types = read_types(Sources().read())
    region, worker = "Folia Region Scheduler Thread #11", "ShreddedPaperTickThread-3"
    threads = ["Server thread", "Netty Epoll IO #1", region, worker]
    recording = pooled(recording_of((MOB, 1), thread=name) for name in threads)

    def chosen(name):
        return list(recording.on_threads(types[name].tick_threads, "f").samples_by_thread())

    assert chosen("paper") == ["Server thread"]
    assert chosen("canvas") == [region]
    assert chosen("shreddedpaper") == ["Server thread", worker]
    with pytest.raises(UserError, match=r"no samples on the tick .* 'Netty Epoll IO #1' \(1\)"):
        chosen("minestom")


def test_flame_graphs_keep_names_as_text():
    name = '</title><script>alert("&")</script>\x01\ud800'
    graph = flame_graph(recording_of(([*MOB, name], 3)), DEFAULTS.rules, name, name)
    root = ElementTree.fromstring(graph.encode())
    tags = {each.tag.removeprefix(SVG) for each in root.iter()}
    assert tags == {"svg", "g", "rect", "text", "title"}
    assert any(each.text.startswith(name[:-2]) for each in root.iter(f"{SVG}title"))


@pytest.mark.parametrize("seed", range(5))
def test_each_box_of_a_flame_graph_is_as_wide_as_its_samples_and_within_its_caller(seed):
    chance = random.Random(seed)
    stacks = [
        (chance.choices("abc", k=chance.randint(1, 5)), chance.randint(1, 9)) for _ in range(40)
    ]
    recording = pooled(recording_of(stack) for stack in stacks)
    root = ElementTree.fromstring(flame_graph(recording, DEFAULTS.rules, "", ""))
    boxes = [
        (*(float(box[1].get(key)) for key in ("y", "x", "width")), box[0].text[0])
        for box in root.iter(f"{SVG}g")
    ]
    scale, found = 1180 / sum(count for _, count in stacks), {}
    for y, x, width, _ in boxes:
        above = (b for b in sorted(boxes) if b[0] <= y and b[1] < x + width / 2 < b[1] + b[2])
        found["".join(box[3] for box in above)] = round(width / scale)
    expected = defaultdict(int)
    for frames, count in stacks:
        for depth in range(len(frames)):
            expected["".join(frames[: depth + 1])] += count
    assert found == expected
