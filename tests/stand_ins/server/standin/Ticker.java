package standin;

import io.papermc.paper.threadedregions.TickRegions.ConcreteRegionTickHandle;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import net.minecraft.server.dedicated.DedicatedServer;
import net.minestom.server.MinecraftServer;
import net.minestom.server.timer.TaskSchedule;
import net.minestom.server.world.Difficulty;

/** Runs a tick of the game's within each of the host's ticks, on threads with the real names. */
final class Ticker {
    static final String STUCK_DIFFICULTY = System.getProperty("standin.difficulty");
    private static final boolean UNTRACEABLE = Boolean.getBoolean("standin.noTickServer");
    private static final boolean FOLIA = Flavour.CURRENT == Flavour.FOLIA;

    /** Stays empty on Folia, whose mspt therefore prints zeros. */
    final History history = new History();
    final int threads = FOLIA ? Threads.regions() : 1;
    volatile List<Region> regions = List.of();
    volatile boolean isStopped;
    private final DedicatedServer server = new DedicatedServer();
    private final Executor pool = Executors.newFixedThreadPool(threads, (FOLIA
            ? Thread.ofPlatform().name("Folia Region Scheduler Thread #", 0)
            : Thread.ofPlatform().name("Server thread")).daemon().factory());

    /** As on a real server, the thread is there before the line that says "Done". */
    Ticker() {
        CompletableFuture.runAsync(() -> {}, pool).join();
    }

    void start() {
        holdDifficulty();
        MinecraftServer.getSchedulerManager()
                .scheduleTask(this::tick, TaskSchedule.nextTick(), TaskSchedule.nextTick());
    }

    private void tick() {
        if (isStopped) return;
        holdDifficulty();
        if (!FOLIA) {
            submit(history, () -> server.runOneTick(Flavour.CURRENT.isPaperFamily())).join();
            return;
        }
        regions = Region.group(MinecraftServer.getConnectionManager().getOnlinePlayers(), regions);
        regions.stream()
                .map(region -> submit(region.history(), () -> tickRegion(region)))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private void tickRegion(Region region) {
        server.tickServer(0, 0, 0, region);
        new ConcreteRegionTickHandle().runRegionTasks(() -> true);
    }

    private void tickUntraceably() {
        DedicatedServer.processPackets();
        server.tickChildren();
    }

    private CompletableFuture<Void> submit(History timer, Runnable tickServer) {
        return CompletableFuture.runAsync(() -> timer.time(UNTRACEABLE ? this::tickUntraceably : tickServer), pool);
    }

    private static void holdDifficulty() {
        if (STUCK_DIFFICULTY == null) return;
        Difficulty stuck = Difficulty.valueOf(STUCK_DIFFICULTY.toUpperCase(Locale.ROOT));
        if (MinecraftServer.getDifficulty() != stuck) MinecraftServer.setDifficulty(stuck);
    }
}
