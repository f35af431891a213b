package PACKAGE;

import java.util.concurrent.locks.LockSupport;
import planted.WarmUp;
import tickbench.host.Game;
import tickbench.host.plugins.Plugin;

/** Waits for a known time in each tick, but not in a sprint. */
public final class Main implements Plugin {
    @Override
    public void tick(Game game) {
        long end = System.nanoTime() + (WarmUp.isSprinting() ? 0 : 1000L * AMOUNT);
        while (System.nanoTime() < end) LockSupport.parkNanos(end - System.nanoTime());
    }
}
