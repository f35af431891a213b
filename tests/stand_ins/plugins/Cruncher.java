package PACKAGE;

import planted.WarmUp;
import planted.Work;
import tickbench.host.Game;
import tickbench.host.plugins.Plugin;

/** Computes for a known time in each tick, but not in a sprint. */
public final class Main implements Plugin {
    @Override
    public void tick(Game game) {
        if (!WarmUp.isSprinting()) Work.spend(AMOUNT);
    }
}
