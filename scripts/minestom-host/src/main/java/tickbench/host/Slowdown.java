package tickbench.host;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import net.minestom.server.MinecraftServer;

/** A planted effect of known size: each tick spins for a further share of the time that it took. */
final class Slowdown {
    static final String PROPERTY = "tickbench.slowdown";
    private static final double PAUSE_MS = 15;

    private final double share;
    private final ThreadMXBean threads;
    private long cpuAtStart;

    private Slowdown(double share) {
        this.share = share;
        threads = share > 0 ? ManagementFactory.getThreadMXBean() : null;
    }

    static Slowdown read() {
        String chosen = System.getProperty(PROPERTY, "0");
        if (!chosen.matches("\\d{1,2}(\\.\\d*)?|\\.\\d+")) {
            throw new IllegalArgumentException(PROPERTY + " must be a share such as 0.1, but is '" + chosen + "'");
        }
        return new Slowdown(Double.parseDouble(chosen));
    }

    void beginTick() {
        if (share > 0) cpuAtStart = cpuOfATick();
    }

    /** Returns the tick's new length. */
    double stretch(double milliseconds) {
        if (share == 0) return milliseconds;
        // A tick in which the whole process was paused took only the time that it ran.
        double ran = (cpuOfATick() - cpuAtStart) / 1e6;
        double further = share * (milliseconds > ran + PAUSE_MS ? ran : milliseconds);
        long end = threads.getCurrentThreadCpuTime() + (long) (further * 1e6);
        while (threads.getCurrentThreadCpuTime() < end) Thread.onSpinWait();
        return milliseconds + further;
    }

    /** The workers run side by side, so each counts for its part. */
    private long cpuOfATick() {
        List<? extends Thread> workers = MinecraftServer.process().dispatcher().threads();
        long sum = 0;
        for (Thread worker : workers) sum += threads.getThreadCpuTime(worker.threadId());
        return threads.getCurrentThreadCpuTime() + sum / workers.size();
    }
}
