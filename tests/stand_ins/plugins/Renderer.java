package PACKAGE;

import planted.Work;
import tickbench.host.Game;
import tickbench.host.plugins.Plugin;

/** Never lets a thread of its own rest. */
public final class Main implements Plugin {
    @Override
    public void enable(Game game) {
        Thread.ofPlatform().daemon().start(() -> {
            for (;;) Work.spend(100_000);
        });
    }
}
