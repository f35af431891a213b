package PACKAGE;

import java.util.concurrent.locks.LockSupport;
import tickbench.host.Game;
import tickbench.host.plugins.Plugin;

/** Holds every AMOUNT-th tick for 1.5 s. */
public final class Main implements Plugin {
    private long ticks;

    @Override
    public void tick(Game game) {
        if (++ticks % AMOUNT != 0) return;
        long end = System.nanoTime() + 1_500_000_000L;
        while (System.nanoTime() < end) LockSupport.parkNanos(end - System.nanoTime());
    }
}
