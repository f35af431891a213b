package io.papermc.paper.threadedregions;

import ca.spottedleaf.moonrise.common.util.TickThread;
import io.papermc.paper.threadedregions.ThreadedRegionizer.ThreadedRegion;

public final class TickRegionScheduler {
    /** What any other thread is told that it holds. */
    public static ThreadedRegion shuttingDown;

    private static final class TickThreadRunner extends TickThread {
        private ThreadedRegion currentTickingRegion;

        TickThreadRunner(Runnable task) {
            super(task);
        }
    }

    public static Thread newThread(Runnable task) {
        return new TickThreadRunner(task);
    }

    public static void setTickingRegion(ThreadedRegion region) {
        TickThreadRunner tickThreadRunner = (TickThreadRunner) Thread.currentThread();
        tickThreadRunner.currentTickingRegion = region;
    }

    public static ThreadedRegion getCurrentRegion() {
        return Thread.currentThread() instanceof TickThreadRunner runner ? runner.currentTickingRegion : shuttingDown;
    }
}
