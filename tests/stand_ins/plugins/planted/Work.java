package planted;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

public final class Work {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static long state = 1;

    /** By the thread's own clock, which stands still while the server is paused. */
    public static void spend(int microseconds) {
        if (microseconds == 0) return;
        long end = THREADS.getCurrentThreadCpuTime() + 1000L * microseconds;
        while (THREADS.getCurrentThreadCpuTime() < end) {
            // A profile sees only the time in Java code, and the clock is native, so ask it seldom.
            for (int step = 0; step < 10 * microseconds; step++) state = state * 31 + (state >>> 7);
        }
    }
}
