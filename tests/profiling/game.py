"""A Java program with the game's frame names, which spends known shares of its time in each."""

import re
import subprocess
from collections import defaultdict

from tests.project import QUICK_TOOL
from tickbench.servers.tools import java_program

_ENTITY, _LEVEL = "net.minecraft.world.entity", "net.minecraft.server.level"
WORLD = ["net.minecraft.server.MinecraftServer.tickServer", f"{_LEVEL}.ServerLevel.tick"]
MOB = [*WORLD, f"{_LEVEL}.ServerLevel.tickNonPassenger", f"{_ENTITY}.LivingEntity.aiStep"]
BRAIN = [*MOB, f"{_ENTITY}.ai.Brain.tick"]
ACQUIRE = [*BRAIN, f"{_ENTITY}.ai.behavior.AcquirePoi.lambda$create$3"]
POI_ACCESS = "ca.spottedleaf.moonrise.patches.poi_lookup.PoiAccess.findNearestPoiRecords"
STACKS = {
    "entities: AI (brain) / POI search": [*ACQUIRE, POI_ACCESS],
    "entities: AI (brain) / sensors": [*BRAIN, f"{_ENTITY}.ai.sensing.Sensor.tick"],
    "entities: AI (brain)": BRAIN,
    "entities: AI (goals)": [*MOB, f"{_ENTITY}.ai.goal.GoalSelector.tick"],
    "entities: pathfinding": [*ACQUIRE, f"{_ENTITY}.ai.navigation.GroundPathNavigation.createPath"],
    "entities: pushing": [*MOB, f"{_ENTITY}.LivingEntity.pushEntities"],
    "entities: movement/collision": [*MOB, f"{_ENTITY}.LivingEntity.travel"],
    "entities: other": MOB,
    "block entities": [*WORLD, "net.minecraft.world.level.Level.tickBlockEntities"],
    "scheduled block/fluid ticks (redstone etc.)": [
        *WORLD,
        "net.minecraft.world.ticks.LevelTicks.tick",
    ],
    "random ticks, weather, spawning": [
        *WORLD,
        f"{_LEVEL}.ServerChunkCache.tick",
        f"{_LEVEL}.ServerLevel.tickChunk",
    ],
    "chunk system / entity tracking": [*WORLD, f"{_LEVEL}.ChunkMap.tick"],
    "raids/other world": [*WORLD, f"{_ENTITY}.raid.Raids.tick"],
    "other world": [*WORLD, f"{_LEVEL}.ServerLevel.tickTime"],
    "world tick: other": WORLD,
    "network": [WORLD[0], "net.minecraft.network.Connection.tick"],
    "server: other": WORLD[:1],
    "unclassified": ["com.example.Plugin.run"],
}

_MAIN = """
package game;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import jdk.jfr.consumer.RecordingStream;

public class Main {
    static final int[] JOBS = {%(jobs)s};
    static volatile long sink;

    // Arguments: the file, the samples wanted, and the names of the threads.
    public static void main(String[] arguments) throws Exception {
        var wanted = new CountDownLatch(Integer.parseInt(arguments[1]));
        var names = java.util.List.of(arguments).subList(2, arguments.length);
        try (var stream = new RecordingStream()) {
            stream.setMaxSize(1L << 30);
            stream.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(1));
            stream.enable("jdk.GCPhasePause");
            stream.onEvent("jdk.ExecutionSample", event -> {
                String thread = event.getThread("sampledThread").getJavaName();
                if (names.contains(thread)) wanted.countDown();
            });
            stream.startAsync();
            for (String name : names) Thread.ofPlatform().daemon().name(name).start(Main::tick);
            System.gc();
            wanted.await();
            stream.dump(Path.of(arguments[0]));
        }
    }

    static void tick() {
        while (true) {
            int job = JOBS[ThreadLocalRandom.current().nextInt(JOBS.length)];
            switch (job) { %(cases)s }
        }
    }

    // Every job costs the same. Its stack is deep, and one of thousands.
    public static void work() { left(70, ThreadLocalRandom.current().nextInt(1024)); }
    static void left(int depth, int turns) {
        if (depth == 0) spin();
        else if (turns %% 2 == 0) left(depth - 1, turns / 2);
        else right(depth - 1, turns / 2);
    }
    static void right(int depth, int turns) { left(depth, turns); }
    static void spin() {
        long x = sink | 1;
        for (long i = 0; i < 50_000; i++) x = x * x + i;
        sink = x;
    }
}
"""


def compile_game(folder, percentages):
    """`percentages` are by the names in STACKS."""
    calls, cases, jobs = defaultdict(lambda: defaultdict(str)), "", []
    for job, (category, percentage) in enumerate(percentages.items()):
        stack = STACKS[category]
        jobs += [str(job)] * percentage
        cases += f"case {job} -> {stack[0]}(job); "
        callees = [*(f"{frame}(job)" for frame in stack[1:]), "game.Main.work()"]
        for frame, callee in zip(stack, callees, strict=True):
            owner, _, method = frame.rpartition(".")
            calls[owner][method] += f"case {job} -> {callee}; "
    sources = {"Main": _MAIN % {"jobs": ", ".join(jobs), "cases": cases}}
    for owner, methods in calls.items():
        package, _, name = owner.rpartition(".")
        bodies = (
            f"public static void {method}(int job) {{ switch (job) {{ {body} }} }}"
            for method, body in methods.items()
        )
        sources[name] = f"package {package}; public class {name} {{ {' '.join(bodies)} }}"
    for name, source in sources.items():
        (folder / f"{name}.java").write_text(source, encoding="utf-8")
    subprocess.run(
        [java_program("javac"), *QUICK_TOOL, "-d", folder, *folder.glob("*.java")], check=True
    )
    return folder


def record(game, file, samples, threads, depth=256):
    options = f"-XX:FlightRecorderOptions:stackdepth={depth}"
    command = [java_program(), options, "-cp", game, "game.Main", file, str(samples), *threads]
    subprocess.run(command, check=True, timeout=300)
    return file


def frames_in(log):
    """Of a stack that a server printed, outermost first."""
    return re.findall(r"\t\t(\S+?)\(", log.read_text(encoding="utf-8"))[::-1]
