package tickbench.host;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** Planted work of known size after each tick, where Paper handles its players' packets. */
final class BetweenTicks {
    private static final String PROPERTY = "tickbench.between-ticks";
    private static final long NANOS_PER_TASK = 250_000;

    private final ThreadMXBean threads;
    private final long nanoseconds;
    private long left;

    private BetweenTicks(double milliseconds) {
        nanoseconds = Math.round(milliseconds * 1e6);
        threads = nanoseconds > 0 ? ManagementFactory.getThreadMXBean() : null;
    }

    static BetweenTicks read() {
        String chosen = System.getProperty(PROPERTY, "0");
        if (!chosen.matches("\\d{1,4}(\\.\\d*)?|\\.\\d+")) {
            throw new IllegalArgumentException(PROPERTY + " must be milliseconds, such as 3, but is '" + chosen + "'");
        }
        return new BetweenTicks(Double.parseDouble(chosen));
    }

    void runAllTasks() {
        left = nanoseconds;
        while (pollTask()) {}
    }

    /** As the game's method of this name, it runs one short task if there is one. Trials trace it. */
    private boolean pollTask() {
        if (left <= 0) return false;
        long start = threads.getCurrentThreadCpuTime(), spent;
        do spent = threads.getCurrentThreadCpuTime() - start;
        while (spent < Math.min(left, NANOS_PER_TASK));
        left -= spent;
        return true;
    }
}
