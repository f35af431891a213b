package tickbench.host.chunky;

import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import tickbench.host.Log;
import tickbench.host.Shutdown;
import tickbench.host.world.World;

/** Generates one square on threads of its own, and reports in Chunky's words. */
final class Task {
    private final World world;
    private final Square square;
    private final long quietNanos;
    private final long started = System.nanoTime();
    private final AtomicLong nextIndex = new AtomicLong();
    private final CompletableFuture<Void> workers;
    private long processed;
    private long lastReport = started;
    private volatile boolean ended;

    Task(World world, Square square, int threads, Duration quiet) {
        this.world = world;
        this.square = square;
        quietNanos = quiet.toNanos();
        workers = CompletableFuture.allOf(
                IntStream.range(0, threads).mapToObj(this::startWorker).toArray(CompletableFuture[]::new));
    }

    boolean isRunning() {
        return !ended;
    }

    /** Returns once no chunk is half written. */
    void stop() {
        ended = true;
        workers.join();
        if (processed < square.chunks()) Log.info("[Chunky] Task stopped for " + Chunky.WORLD + ".");
    }

    private CompletableFuture<Void> startWorker(int number) {
        return CompletableFuture.runAsync(this::work, Thread.ofPlatform().name("Generator-" + number)::start)
                .exceptionally(error -> {
                    Shutdown.crash(error.getCause());
                    return null;
                });
    }

    private void work() {
        for (long index; !ended && (index = nextIndex.getAndIncrement()) < square.chunks(); ) {
            world.pregenerate(square.chunkX(index), square.chunkZ(index));
            count(index);
        }
    }

    private synchronized void count(long index) {
        long now = System.nanoTime();
        double seconds = (now - started) / 1e9;
        if (++processed == square.chunks()) {
            ended = true;
            report("finished", "Total time: " + clock(seconds));
        } else if (now - lastReport >= quietNanos) {
            lastReport = now;
            double rate = processed / seconds;
            report("running", String.format(Locale.ROOT, "ETA: %s, Rate: %.1f cps, Current: %d, %d",
                    clock((square.chunks() - processed) / rate), rate, square.chunkX(index), square.chunkZ(index)));
        }
    }

    private void report(String state, String details) {
        Log.info(String.format(Locale.ROOT, "[Chunky] Task %s for %s. Processed: %d chunks (%.2f%%), %s",
                state, Chunky.WORLD, processed, 100.0 * processed / square.chunks(), details));
    }

    private static String clock(double seconds) {
        Duration time = Duration.ofSeconds((long) seconds);
        return String.format(Locale.ROOT, "%d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
    }
}
